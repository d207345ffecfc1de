package dev.cairn.spring;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.Due;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Session;
import dev.cairn.api.Slip;
import dev.cairn.api.TransactionException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The session of one run, made safe to share. A thread has it to itself for one call, or from the beginning of a
 * transaction to its end. The fields that are not volatile are guarded by the lock.
 */
final class SharedSession {
    private static final Logger LOG = LoggerFactory.getLogger("dev.cairn");

    private final String description;
    private final Supplier<Session> opener;
    private final RunLock lock;
    private final Slips slips;
    private final Consumer<SharedSession> whenClosed;
    private @Nullable Session session;
    private @Nullable OpenTransaction transaction;
    /** A commit or a load is under way, so a call now comes from a callback or a listener. */
    private boolean busy;
    /** The objects may hold the changes of work that did not finish. */
    private boolean halfDone;

    /** The run was asked to stop, so a commit is written even after a failure in the background. */
    private boolean stopping;

    private boolean committedSinceLoad;
    private boolean committedSomething;
    private boolean warnedOfEmpty;

    private volatile boolean closed;

    /** A transaction that holds the lock. A managed one is Spring's to end. */
    static final class OpenTransaction {
        final boolean managed;
        final boolean readOnly;
        boolean rollbackOnly;
        private Set<Object> objectsAtBegin = Set.of();
        private boolean wrote;
        private boolean tagged;

        OpenTransaction(boolean managed, boolean readOnly) {
            this.managed = managed;
            this.readOnly = readOnly;
        }
    }

    SharedSession(
            String name, Supplier<Session> opener, CairnProperties properties, Consumer<SharedSession> whenClosed) {
        description = name.isEmpty() ? "The default run" : "The run \"" + name + "\"";
        this.opener = opener;
        this.whenClosed = whenClosed;
        lock = new RunLock(description, properties.lockTimeout());
        slips = properties.slips();
    }

    <T> T ask(Function<Session, T> call) {
        return locked(() -> call.apply(session()));
    }

    void use(Consumer<Session> call) {
        ask(returningTrue(call));
    }

    static Function<Session, Boolean> returningTrue(Consumer<Session> call) {
        return target -> {
            call.accept(target);
            return true;
        };
    }

    void change(String name, Consumer<Session> call) {
        use(target -> {
            if (transaction != null && transaction.readOnly) {
                throw misuse("is in a read-only transaction, which cannot " + name + "()");
            }
            call.accept(target);
        });
    }

    void write(String name, Consumer<Session> call) {
        change(name, call.andThen(target -> Objects.requireNonNull(transaction).wrote = true));
    }

    void tag(String key, String value) {
        change("tag", target -> {
            target.tag(key, value);
            Objects.requireNonNull(transaction).tagged = true;
        });
    }

    Due checkpointDue() {
        return ask(target -> {
            Due due = target.checkpointDue();
            stopping |= due.stop();
            return due;
        });
    }

    /** Another thread's transaction does not count. */
    boolean inTransaction() {
        return lock.isHeldByCurrentThread()
                && transaction != null
                && (transaction.readOnly || answerOr(true, session()::inTransaction));
    }

    <T> T load(Function<Session, T> call, Predicate<T> filledAll) {
        return fill(
                target -> {
                    T result = call.apply(target);
                    committedSinceLoad = false;
                    return result;
                },
                filledAll);
    }

    /** An import, or loading one class or nothing, may leave other objects as they were: {@code filledAll} tells. */
    <T> T fill(Function<Session, T> call, Predicate<T> filledAll) {
        return ask(target -> {
            if (busy) {
                return call.apply(target);
            }
            // The call would throw the same failure, but then it could not be told from one that has changed objects.
            awaitCommit();
            boolean before = halfDone;
            halfDone = true;
            busy = true;
            try {
                T result = call.apply(target);
                halfDone = before && !filledAll.test(result);
                return result;
            } catch (TransactionException e) {
                // A call that is out of order is refused before it fills anything.
                halfDone = before;
                throw e;
            } finally {
                busy = false;
            }
        });
    }

    void beginByHand() {
        use(target -> {
            refuseIfManaged("begin");
            begin(new OpenTransaction(false, false));
        });
    }

    <T> T commitByHand(String name, Function<Session, T> call) {
        return endByHand(name, true, call);
    }

    /** A thread that has no transaction must not end another's. */
    void rollbackByHand() {
        if (lock.isHeldByCurrentThread()) {
            endByHand("rollback", false, returningTrue(Session::rollback));
        }
    }

    private <T> T endByHand(String name, boolean commits, Function<Session, T> call) {
        return ask(target -> {
            refuseIfManaged(name);
            return transaction != null && !busy ? end(commits, call) : call.apply(target);
        });
    }

    private void refuseIfManaged(String name) {
        if (transaction != null && transaction.managed) {
            throw misuse("is in a transaction that Spring ends; do not call " + name + "() in it");
        }
    }

    /** Begins a transaction, and keeps the lock until {@link #commit} or {@link #rollback}. */
    void begin(OpenTransaction next) {
        locked(() -> {
            refuseIfBusy();
            if (transaction != null) {
                throw misuse("already has a transaction from begin(); commit or roll back that one first");
            }
            if (!next.readOnly) {
                session().begin();
                next.objectsAtBegin = managed();
            }
            transaction = next;
            lock.lock();
            return next;
        });
    }

    /** The transaction that Spring has open on this thread. */
    @Nullable
    OpenTransaction managedTransaction() {
        if (!lock.isHeldByCurrentThread()) {
            return null;
        }
        refuseIfBusy();
        return transaction != null && transaction.managed ? transaction : null;
    }

    /** The session throws an unseen failure in the background from its next commit, load or close. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void commit(boolean async) {
        endManaged(true, async ? Session::commitAsync : Session::commit);
    }

    /** Does nothing if a failed commit has ended the transaction. */
    void rollback() {
        if (lock.isHeldByCurrentThread() && transaction != null) {
            endManaged(false, returningTrue(Session::rollback));
        }
    }

    private void endManaged(boolean commits, Function<Session, ?> ending) {
        if (Objects.requireNonNull(transaction).readOnly) {
            leaveTransaction();
        } else {
            end(commits, ending);
        }
    }

    private <T> T end(boolean commits, Function<Session, T> ending) {
        OpenTransaction open = Objects.requireNonNull(transaction);
        busy = true;
        halfDone = true;
        try {
            if (commits) {
                checkNotEmptied(open);
            }
            if (commits && !stopping && !open.wrote && managed().equals(open.objectsAtBegin)) {
                // The method did finish, and a rollback drops nothing, so an earlier failure leaves the objects whole.
                halfDone = false;
                awaitCommit();
                halfDone = true;
            }
            T result = ending.apply(session());
            halfDone = !commits;
            if (commits) {
                noteCommit(open);
            }
            return result;
        } catch (RuntimeException | Error e) {
            if (e instanceof OutcomeUnknownException) {
                noteCommit(open);
            }
            // A commit ends its transaction for Cairn's own exceptions only.
            session().rollback();
            throw e;
        } finally {
            busy = false;
            leaveTransaction();
        }
    }

    private void leaveTransaction() {
        transaction = null;
        release();
    }

    private void noteCommit(OpenTransaction open) {
        committedSomething = !isEmpty(open);
        committedSinceLoad = true;
    }

    private boolean isEmpty(OpenTransaction open) {
        return !open.wrote && !open.tagged && managed().isEmpty();
    }

    /** The session tells only of an empty commit that is its first, but any transactional method may make a later one. */
    private void checkNotEmptied(OpenTransaction open) {
        if (warnedOfEmpty || !committedSomething || !isEmpty(open) || slips.allowsEverywhere(Slip.UNSTORED_STATE)) {
            return;
        }
        String remedy = "Persist its state first, or make the transaction read-only";
        if (slips.strict()) {
            throw misuse("would commit an empty checkpoint. " + remedy);
        }
        warnedOfEmpty = true;
        LOG.warn("{} committed an empty checkpoint. {}", description, remedy);
    }

    /**
     * Commits the managed objects as they are, unless they may hold unfinished work or {@code check} throws. That is given
     * the checkpoint that was last loaded, unless a commit has followed.
     */
    void commitIfSettled(BiConsumer<Session, Optional<Checkpoint>> check) {
        locked(() -> {
            if (transaction != null || halfDone) {
                throw misuse("has objects that may be half changed, by a transaction or a load that did not finish");
            }
            if (session != null && !managed().isEmpty()) {
                try {
                    // A failure that nobody has looked at would take the place of this commit.
                    awaitCommit();
                } catch (CairnException e) {
                    LOG.warn("The last asynchronous commit failed: {}", e.getMessage());
                }
                check.accept(session, session.restoredFrom().filter(loaded -> !committedSinceLoad));
                begin(new OpenTransaction(true, false));
                commit(false);
            }
            return true;
        });
    }

    void prepareToClose() {
        if (managedTransaction() != null) {
            throw misuse("cannot be closed inside its transaction; close it once the method has returned");
        }
        abandonOwnTransaction();
    }

    /** Leaves a transaction that this thread began by hand to the session's close(), which tells of the work in it. */
    void abandonOwnTransaction() {
        if (lock.isHeldByCurrentThread() && transaction != null && !transaction.managed && !busy) {
            leaveTransaction();
        }
    }

    /** Another thread's transaction may finish first. Throws the failure of an asynchronous commit that nobody has seen. */
    void closeWhenFree() {
        closed = true;
        if (!lock.isHeldByCurrentThread() && lock.tryLock()) {
            try {
                if (session != null) {
                    session.close();
                }
            } finally {
                whenClosed.accept(this);
                lock.unlock();
            }
        }
    }

    private <T> T locked(Supplier<T> work) {
        lock.acquire();
        try {
            if (closed && transaction == null) {
                throw misuse("is closed, by close() or by the application's shutdown");
            }
            return work.get();
        } finally {
            release();
        }
    }

    private void release() {
        lock.unlock();
        if (closed) {
            closeWhenFree();
        }
    }

    private Session session() {
        if (session == null) {
            session = opener.get();
        }
        return session;
    }

    /** If the session cannot tell, it counts as having objects, and as having changed them. */
    private Set<Object> managed() {
        return answerOr(Set.of(new Object()), session()::managed);
    }

    private void awaitCommit() {
        answerOr(false, () -> returningTrue(Session::awaitCommit).apply(session()));
    }

    /** An application's own wrapper of a session may not pass on the methods that have a default. */
    static <T> T answerOr(T fallback, Supplier<T> question) {
        try {
            return question.get();
        } catch (UnsupportedOperationException e) {
            return fallback;
        }
    }

    private void refuseIfBusy() {
        if (busy) {
            throw misuse(
                    "is in a commit or a load, so a callback or a listener cannot start a transaction in it or close it;"
                            + " hand that to another thread");
        }
    }

    TransactionException misuse(String problem) {
        return new TransactionException(description + " " + problem);
    }
}
