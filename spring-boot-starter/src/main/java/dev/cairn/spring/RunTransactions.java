package dev.cairn.spring;

import dev.cairn.api.CairnException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.spring.SharedSession.OpenTransaction;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.HeuristicCompletionException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSuspensionNotSupportedException;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.SmartTransactionObject;

/** Makes a Spring transaction a transaction of the calling thread's run. */
final class RunTransactions extends AbstractPlatformTransactionManager {
    private final transient CairnRuns runs;
    private final boolean async;

    RunTransactions(CairnRuns runs, boolean async) {
        this.runs = runs;
        this.async = async;
    }

    @Override
    protected Object doGetTransaction() {
        SharedSession run = runs.current();
        return new Handle(run, run.managedTransaction());
    }

    @Override
    protected boolean isExistingTransaction(Object transaction) {
        return ((Handle) transaction).open != null;
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
        Handle handle = (Handle) transaction;
        OpenTransaction open = new OpenTransaction(true, definition.isReadOnly());
        try {
            runs.checkRestored(handle.run);
            handle.run.begin(open);
        } catch (CairnException e) {
            throw new CannotCreateTransactionException(String.valueOf(e.getMessage()), e);
        }
        handle.open = open;
        handle.timeoutSeconds = determineTimeout(definition);
    }

    @Override
    protected Object doSuspend(Object transaction) {
        throw new TransactionSuspensionNotSupportedException(
                "A run has one transaction at a time, and a checkpoint inside it would store its unfinished work."
                        + " Use Propagation.REQUIRED, or open another run with CairnRuns");
    }

    @Override
    protected void prepareForCommit(DefaultTransactionStatus status) {
        if (status.isNewTransaction() && handleOf(status).isOverdue()) {
            Handle handle = handleOf(status);
            // Spring tells its synchronizations of a rollback for this exception, but makes none.
            handle.run.rollback();
            throw new UnexpectedRollbackException("The transaction took longer than its timeout of "
                    + handle.timeoutSeconds + " s, so no checkpoint was written");
        }
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
        try {
            handleOf(status).run.commit(async);
        } catch (OutcomeUnknownException e) {
            // Any other exception would make Spring tell its synchronizations of a rollback.
            throw new HeuristicCompletionException(HeuristicCompletionException.STATE_UNKNOWN, e);
        }
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {
        handleOf(status).run.rollback();
    }

    @Override
    protected void doSetRollbackOnly(DefaultTransactionStatus status) {
        Objects.requireNonNull(handleOf(status).open).rollbackOnly = true;
    }

    /** Spring makes no rollback when a before-commit callback throws one of Spring's transaction exceptions. */
    @Override
    protected void doCleanupAfterCompletion(Object transaction) {
        Handle handle = (Handle) transaction;
        if (handle.run.managedTransaction() == handle.open) {
            handle.run.rollback();
        }
    }

    private static Handle handleOf(DefaultTransactionStatus status) {
        return (Handle) status.getTransaction();
    }

    /** One transactional method's hold on a transaction, which it began or joined. */
    private static final class Handle implements SmartTransactionObject {
        final SharedSession run;
        final long startNanos = System.nanoTime();

        @Nullable
        OpenTransaction open;

        int timeoutSeconds = TransactionDefinition.TIMEOUT_DEFAULT;

        Handle(SharedSession run, @Nullable OpenTransaction open) {
            this.run = run;
            this.open = open;
        }

        boolean isOverdue() {
            return timeoutSeconds >= 0 && System.nanoTime() - startNanos >= TimeUnit.SECONDS.toNanos(timeoutSeconds);
        }

        @Override
        public boolean isRollbackOnly() {
            return open != null && open.rollbackOnly;
        }
    }
}
