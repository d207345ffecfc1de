package dev.cairn.spring;

import dev.cairn.api.CairnException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Session;
import dev.cairn.api.Slip;
import dev.cairn.api.TransactionException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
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
    private static final Set<String> CHANGES = Set.of("persist", "remove", "tag", "write", "writeLazily");
    private static final Set<String> FILLS = Set.of("load", "reload", "importFrom");

    private final String description;
    private final Supplier<Session> opener;
    private final RunLock lock;
    private final Slips slips;
    private final Consumer<SharedSession> whenClosed;
    private final Inventory inventory = new Inventory();
    private @Nullable Session session;
    private @Nullable OpenTransaction transaction;
    private CompletableFuture<?> lastAsync = CompletableFuture.completedFuture(null);
    /** A commit or a load is under way, so a call now comes from a callback or a listener. */
    private boolean busy;
    /** The objects may hold the changes of work that did not finish. */
    private boolean halfDone;

    private boolean warnedOfEmpty;

    private volatile boolean closed;

    /** A transaction that holds the lock. A managed one is Spring's to end. */
    static final class OpenTransaction {
        final boolean managed;
        final boolean readOnly;
        boolean rollbackOnly;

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

    /** Makes a call of {@link Session} for the application. */
    @Nullable
    Object handle(Forwarding.Call call) {
        String name = call.name();
        if (name.equals("rollback") && !lock.isHeldByCurrentThread()) {
            // This thread has no transaction, and must not end another's.
            return null;
        }
        return locked(() -> {
            boolean ends = name.equals("rollback") || name.startsWith("commit");
            if (transaction != null && transaction.managed && (ends || name.equals("begin"))) {
                throw misuse("is in a transaction that Spring ends; do not call " + name + "() in it");
            }
            if (transaction != null && transaction.readOnly && CHANGES.contains(name)) {
                throw misuse("is in a read-only transaction, which cannot " + name + "()");
            }
            if (name.equals("begin")) {
                begin(new OpenTransaction(false, false));
                return null;
            }
            if (ends && transaction != null && !busy) {
                return end(!name.equals("rollback"), call::on);
            }
            Object result = FILLS.contains(name) && !busy ? load(call) : ProxyTargets.forward(call, session());
            inventory.note(call, result);
            return result;
        });
    }

    private @Nullable Object load(Forwarding.Call call) {
        Session target = session();
        boolean before = halfDone;
        halfDone = true;
        busy = true;
        try {
            Object result = call.on(target);
            // An import, or loading one class or nothing, may leave other objects as they were.
            halfDone = before
                    && (call.name().equals("importFrom")
                            || result instanceof List
                            || Optional.empty().equals(result));
            return result;
        } catch (CairnException e) {
            // A call that is out of order is refused before it fills anything.
            halfDone = !(isOfLastAsync(e) || e instanceof TransactionException) || before;
            throw e;
        } finally {
            busy = false;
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
                inventory.begin();
            }
            transaction = next;
            lock.lock();
            return null;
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

    @SuppressWarnings(
            "FutureReturnValueIgnored") // The session throws an unseen failure from its next commit, load or close.
    void commit(boolean async) {
        end(true, async ? Session::commitAsync : Session::commit);
    }

    /** Does nothing if a failed commit has ended the transaction. */
    void rollback() {
        if (lock.isHeldByCurrentThread() && transaction != null) {
            end(false, target -> {
                target.rollback();
                return null;
            });
        }
    }

    private @Nullable Object end(boolean commits, Function<Session, @Nullable Object> ending) {
        boolean readOnly = Objects.requireNonNull(transaction).readOnly;
        busy = true;
        try {
            if (readOnly) {
                return null;
            }
            halfDone = true;
            if (commits) {
                checkNotEmptied();
            }
            Object result = ending.apply(session());
            halfDone = !commits;
            inventory.end(commits);
            if (result instanceof CompletableFuture<?> future) {
                lastAsync = future;
            }
            return result;
        } catch (RuntimeException | Error e) {
            // The method did finish. Unless its rollback drops something, the objects are as good as after a commit.
            halfDone = !(commits && isOfLastAsync(e) && inventory.changedOnlyFields());
            inventory.end(e instanceof OutcomeUnknownException);
            // A commit ends its transaction for Cairn's own exceptions only.
            session().rollback();
            throw e;
        } finally {
            busy = false;
            transaction = null;
            release();
        }
    }

    /** The session tells only of an empty commit that is its first, but any transactional method may make a later one. */
    private void checkNotEmptied() {
        if (warnedOfEmpty || !inventory.hasBecomeEmpty() || slips.allowsEverywhere(Slip.UNSTORED_STATE)) {
            return;
        }
        String remedy = "Persist its state first, or make the transaction read-only";
        if (slips.strict()) {
            throw misuse("would commit an empty checkpoint. " + remedy);
        }
        warnedOfEmpty = true;
        LOG.warn("{} committed an empty checkpoint. {}", description, remedy);
    }

    /** Whether a call only threw the failure of the commit in the background before it, and so did nothing else. */
    private boolean isOfLastAsync(Throwable thrown) {
        if (!lastAsync.isCompletedExceptionally()) {
            return false;
        }
        Throwable failure = lastAsync.handle((report, e) -> e).join();
        if (!thrown.equals(failure)) {
            // The session will not throw a failure that has been looked at.
            awaitLastCommit();
        }
        lastAsync = CompletableFuture.completedFuture(null);
        return thrown.equals(failure);
    }

    /** Commits the managed objects as they are, unless they may hold unfinished work or {@code check} throws. */
    void commitIfSettled(BiConsumer<Session, Inventory> check) {
        locked(() -> {
            if (transaction != null || halfDone) {
                throw misuse("has objects that may be half changed, by a transaction or a load that did not finish");
            }
            if (session != null && inventory.hasObjects()) {
                awaitLastCommit();
                check.accept(session, inventory);
                begin(new OpenTransaction(true, false));
                commit(false);
            }
            return null;
        });
    }

    /** A failure that nobody has looked at would take the place of the next commit. */
    private void awaitLastCommit() {
        try {
            lastAsync.join();
        } catch (CompletionException e) {
            LOG.warn("The last asynchronous commit failed: {}", e.getMessage());
        }
    }

    /** Opens the session now, if it is not yet open. */
    void open() {
        locked(this::session);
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
            transaction = null;
            release();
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

    private @Nullable Object locked(Supplier<@Nullable Object> work) {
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
