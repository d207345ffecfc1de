package dev.cairn.session;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.Session;
import dev.cairn.api.Slip;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mapper.internal.Binding;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.async.AsyncCommit;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.SessionContext;
import dev.cairn.session.internal.load.Loader;
import dev.cairn.session.internal.safeguard.CommitAudit;
import dev.cairn.session.internal.safeguard.Safeguard;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.session.internal.transaction.ManagedObjects;
import dev.cairn.session.internal.transaction.Replacement;
import dev.cairn.session.internal.transaction.Transaction;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The local calls of one rank's session, its state between calls, and which calls that state allows. */
abstract class SessionState implements Session {
    final int rank;
    final Mapper mapper;
    final Safeguard safeguard;
    final CommitAudit audit;
    final Loader loader;
    final AsyncCommit async;
    final ManagedObjects managed = new ManagedObjects();
    private final SavedObjects saved = new SavedObjects();
    private @Nullable Transaction transaction;
    private @Nullable Checkpoint restoredFrom;

    /** A collective call is under way, so any call now comes from a callback. */
    private boolean busy;

    /** The commit has read its contents, so a change now would be lost. */
    private boolean sealed;

    private boolean closed;

    /** Stands for the objects in the rows of the last commit, none of which was in two places. */
    private long unshared;

    SessionState(SessionContext session, AsyncCommit async, Settings settings) {
        this.async = async;
        rank = session.context().rank();
        mapper = settings.mapper();
        safeguard = new Safeguard(settings.slips(), session.run(), session.warnings());
        audit = new CommitAudit(safeguard, session.run());
        loader = new Loader(session, mapper, audit);
    }

    @Override
    public void persist(Object object) {
        checkChangeable("persist()");
        try {
            mapper.groupOf(Objects.requireNonNull(object, "persist() needs an object, not null"));
            Optional<Finding> unstored = mapper.checkStored(object);
            if (unstored.isPresent()) {
                safeguard.screen(List.of(unstored.get()));
            }
        } catch (MappingException e) {
            throw new MappingException("persist() failed on " + RankNames.here(rank) + ": " + e.getMessage(), e);
        }
        managed.add(object);
    }

    @Override
    public void bind(String path, Region region, Object array) {
        manage("bind()", () -> mapper.bind(path, Objects.requireNonNull(region, "region"), array));
    }

    @Override
    public void bind(String path, Region region, Supplier<?> array) {
        bind(path, region, (Object) array);
    }

    @Override
    public void bind(String path, Object array) {
        manage("bind()", () -> mapper.bind(path, null, array));
    }

    @Override
    public <T> void bindTable(String path, Class<T> type, List<T> rows) {
        manage("bindTable()", () -> mapper.bindTable(path, type, rows));
    }

    @Override
    public <T> void bindValue(String path, Class<T> type, Supplier<T> get, Consumer<T> set) {
        manage("bindValue()", () -> mapper.bindValue(path, type, get, set));
    }

    private void manage(String call, Supplier<Binding> binding) {
        checkChangeable(call);
        try {
            managed.bind(binding.get());
            saved.release();
        } catch (MappingException e) {
            throw new MappingException(call + " failed on " + RankNames.here(rank) + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void remove(Object object) {
        checkChangeable("remove()");
        managed.remove(object);
        saved.release();
    }

    @Override
    public void tag(String key, String value) {
        transaction("tag()").tag(key, value);
    }

    @Override
    public void write(String path, Region region, Object array) {
        transaction("write()").write(path, region, array);
    }

    @Override
    public <A> void writeLazily(String path, Region region, Class<A> type, Supplier<A> array) {
        transaction("writeLazily()").writeLazily(path, region, type, array);
    }

    @Override
    public Set<Object> managed() {
        Set<Object> copy = Collections.newSetFromMap(new IdentityHashMap<>());
        copy.addAll(managed.list());
        return copy;
    }

    @Override
    public void begin() {
        checkIdle("begin()");
        if (transaction != null) {
            throw misuse("begin()", "inside a transaction; commit or roll back the open one first");
        }
        transaction = new Transaction();
        managed.begin();
    }

    @Override
    public boolean inTransaction() {
        return transaction != null;
    }

    /** Collective. */
    Contents seal(String call, CallContext context) {
        Contents contents = Contents.gather(mapper, managed, transaction(call), safeguard, objects -> {
            Mapper.Description description =
                    mapper.describe(objects, context.collectives(), unshared, context.channel()::tick);
            unshared = description.unshared();
            return description.pieces();
        });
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
        saved.release();
        loader.forgetFilled();
        transaction = null;
        sealed = false;
    }

    void dropTransaction() {
        dropTransaction(state -> true, true);
    }

    /** A load or an import has filled the managed objects, or has created these. */
    void noteLoaded(@Nullable Replacement<?> created) {
        if (created == null) {
            saved.filled(managed.list());
        } else {
            saved.created(created.adopted());
        }
    }

    @Override
    public List<String> wouldLose(CheckpointReader stored) {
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

    void beganRestart(Checkpoint checkpoint) {
        restoredFrom = checkpoint;
    }

    @Override
    public Optional<Checkpoint> restoredFrom() {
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
    boolean markClosed() {
        if (closed && !async.isThisThread()) {
            return false;
        }
        checkIdle("close()");
        closed = true;

        return true;
    }

    /** Tells of the work that closing loses. */
    void checkUncommitted(boolean stopIgnored) {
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

    private Transaction transaction(String call) {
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

    private void checkChangeable(String call) {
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
