package dev.cairn.session;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Slip;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.async.AsyncCommit;
import dev.cairn.session.internal.restart.Loader;
import dev.cairn.session.internal.safeguard.Safeguard;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.session.internal.transaction.ManagedObjects;
import dev.cairn.session.internal.transaction.Replacement;
import dev.cairn.session.internal.transaction.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of one rank's session between its calls, and which calls that state allows. All of it is local. */
final class SessionState {
    private final int rank;
    private final Mapper mapper;
    private final Loader loader;
    private final AsyncCommit async;
    private final ManagedObjects managed;
    private final SavedObjects saved = new SavedObjects();
    private @Nullable Transaction transaction;
    private @Nullable Checkpoint restoredFrom;
    /** A collective call is under way, so any call now comes from a callback. */
    private boolean busy;
    /** The commit has read its contents, so a change now would be lost. */
    private boolean sealed;

    private boolean closed;

    SessionState(int rank, Mapper mapper, Loader loader, AsyncCommit async, ManagedObjects managed) {
        this.rank = rank;
        this.mapper = mapper;
        this.loader = loader;
        this.async = async;
        this.managed = managed;
    }

    void begin() {
        checkIdle("begin()");
        if (transaction != null) {
            throw misuse("begin()", "inside a transaction; commit or roll back the open one first");
        }
        transaction = new Transaction();
        managed.begin();
    }

    boolean inTransaction() {
        return transaction != null;
    }

    Contents seal(String call, Safeguard safeguard) {
        Contents contents = Contents.gather(mapper, managed, transaction(call), safeguard);
        sealed = true;
        return contents;
    }

    void keepTransaction() {
        loader.committed();
        saved.committed(managed.list(), transaction == null ? List.of() : transaction.writes());
        managed.commit();
        transaction = null;
        sealed = false;
    }

    void dropTransaction(Predicate<Object> missed, boolean byFailure) {
        managed.rollback(missed, mapper::groupOrClassOf, byFailure);
        loader.forgetFilled();
        transaction = null;
        sealed = false;
    }

    void dropTransaction() {
        dropTransaction(state -> true, true);
    }

    /** A load or an import has filled the managed objects, or has created these. */
    void read(@Nullable Replacement<?> created) {
        if (created == null) {
            saved.filled(managed.list());
        } else {
            saved.created(created.adopted());
        }
    }

    List<String> wouldLose(CheckpointReader stored) {
        return saved.wouldLose(stored, managed, mapper);
    }

    void restored(Loader.Loaded loaded) {
        if (loaded.wentBack()) {
            managed.wentBack();
            if (transaction != null) {
                transaction.wentBack();
            }
        }
        restoredFrom = loaded.report().checkpoint();
    }

    Optional<Checkpoint> restoredFrom() {
        return Optional.ofNullable(restoredFrom);
    }

    <T> T whileBusy(Supplier<T> work) {
        busy = true;
        try {
            return work.get();
        } finally {
            busy = false;
            async.shareBreak();
        }
    }

    /** Tells whether the session was open until now. */
    boolean close() {
        if (closed && !async.isThisThread()) {
            return false;
        }
        checkIdle("close()");
        closed = true;
        return true;
    }

    /** Tells of the work that closing loses. */
    void checkUncommitted(Safeguard safeguard, boolean stopIgnored) {
        if (transaction != null) {
            safeguard.check(transaction.writes().stream()
                    .map(write -> new Finding(
                            Slip.UNCOMMITTED_WORK,
                            write.path(),
                            "On " + RankNames.here(rank) + ", close() drops the write of " + write.path(),
                            "Call commit() first, or rollback() to drop it on purpose"))
                    .toList());
        }
        if (transaction != null
                && transaction.writes().isEmpty()
                && rank == 0
                && (!transaction.tags().isEmpty() || (managed.hasNewObjects() && restoredFrom == null))) {
            safeguard.check(List.of(new Finding(
                    Slip.UNCOMMITTED_WORK,
                    "",
                    "close() drops a transaction that has tags or new objects",
                    "Call commit() first, or rollback() to drop it on purpose")));
        }
        if (stopIgnored && rank == 0) {
            safeguard.check(List.of(new Finding(
                    Slip.UNCOMMITTED_WORK,
                    "",
                    "checkpointDue() answered CHECKPOINT_AND_STOP, but the session closes without that commit",
                    "Commit whenever due.checkpoint() is true")));
        }
    }

    Transaction transaction(String call) {
        checkChangeable(call);
        if (transaction == null) {
            throw misuse(call, "with no transaction; call begin() first");
        }
        return transaction;
    }

    void checkIdle(String call) {
        checkChangeable(call);
        if (busy) {
            throw misuse(call, "from a callback of a commit or a load; call it after that has returned");
        }
    }

    void checkChangeable(String call) {
        if (async.isThisThread()) {
            throw misuse(call, "on the thread of a commitAsync(); leave the session to the application's thread");
        }
        if (closed) {
            throw misuse(call, "on a closed session; open a new one");
        }
        if (sealed) {
            throw misuse(call, "from a lazy supplier, when the commit is already planned; call it before commit()");
        }
    }

    private TransactionException misuse(String call, String problem) {
        return new TransactionException("On " + RankNames.here(rank) + ", " + call + " was called " + problem);
    }
}
