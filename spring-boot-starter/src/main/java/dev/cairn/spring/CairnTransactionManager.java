package dev.cairn.spring;

import dev.cairn.spring.SharedSession.OpenTransaction;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Admits a method to a transaction of its run, and keeps that apart from the transactions of other managers. */
final class CairnTransactionManager implements PlatformTransactionManager {
    static final String BEAN_NAME = "cairnTransactionManager";

    private final CairnRuns runs;
    private final CheckpointedBeans beans;
    private final boolean alone;
    private final RunTransactions transactions;

    CairnTransactionManager(CairnRuns runs, CheckpointedBeans beans, boolean async, boolean alone) {
        this.runs = runs;
        this.beans = beans;
        this.alone = alone;
        transactions = new RunTransactions(runs, async);
        if (!alone) {
            transactions.setTransactionSynchronization(RunTransactions.SYNCHRONIZATION_NEVER);
        }
    }

    @Override
    public TransactionStatus getTransaction(@Nullable TransactionDefinition given) {
        TransactionDefinition definition = given != null ? given : TransactionDefinition.withDefaults();
        admit(definition);
        if (alone || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return transactions.getTransaction(definition);
        }
        // Spring suspends the synchronizations that it finds, even for a manager that has none. A method that then
        // joined the database's transaction would have its after-commit callbacks run at its own return.
        List<TransactionSynchronization> others = TransactionSynchronizationManager.getSynchronizations();
        TransactionSynchronizationManager.clearSynchronization();
        try {
            return transactions.getTransaction(definition);
        } finally {
            TransactionSynchronizationManager.initSynchronization();
            others.forEach(TransactionSynchronizationManager::registerSynchronization);
        }
    }

    private void admit(TransactionDefinition definition) {
        SharedSession run = runs.current();
        String method = definition.getName();
        if (run != runs.defaultRun() && method != null && beans.hasMethod(method)) {
            throw new IllegalTransactionStateException(method
                    + " belongs to a singleton @Checkpointed bean, which is saved in the default run, but this thread"
                    + " has a named run open. Call it outside that run, or keep the job's state in another class");
        }
        // Spring's own check reads a flag of the thread, which any manager's transaction overwrites.
        OpenTransaction open = run.managedTransaction();
        if (open != null && open.readOnly && !definition.isReadOnly()) {
            throw new IllegalTransactionStateException((method != null ? method : "A read-write transaction")
                    + " cannot join a read-only transaction, which saves nothing. Make the outer one read-write");
        }
    }

    @Override
    public void commit(TransactionStatus status) {
        transactions.commit(status);
    }

    @Override
    public void rollback(TransactionStatus status) {
        transactions.rollback(status);
    }
}
