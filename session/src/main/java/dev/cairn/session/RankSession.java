package dev.cairn.session;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.ConflictException;
import dev.cairn.api.Due;
import dev.cairn.api.MappingException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Region;
import dev.cairn.api.Session;
import dev.cairn.api.Slip;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.io.Storage;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.agreement.Gate;
import dev.cairn.session.internal.background.Background;
import dev.cairn.session.internal.commit.Committer;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.exchange.Supervision;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.restart.Importer;
import dev.cairn.session.internal.restart.Loader;
import dev.cairn.session.internal.safeguard.CommitAudit;
import dev.cairn.session.internal.safeguard.Safeguard;
import dev.cairn.session.internal.timing.Scheduler;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.session.internal.transaction.ManagedObjects;
import dev.cairn.session.internal.transaction.Replacement;
import dev.cairn.session.internal.transaction.Transaction;
import dev.cairn.storage.internal.store.RunHistory;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rank's session: the order of its calls, and the state between them. */
final class RankSession implements Session {
    private final Workplace place;
    private final Mapper mapper;
    private final Listeners listeners;
    private final Gate gate;
    private final Scheduler scheduler;
    private final Commits commits;
    private final Loader loader;
    private final Importer importer;
    private final Background background;
    private final Supervision supervision;
    private final Safeguard safeguard;
    private final CommitAudit audit;
    private final DirectoryProbe probe;
    private final StopRequest stop = new StopRequest();
    private final ManagedObjects managed = new ManagedObjects();
    private @Nullable Transaction transaction;
    private @Nullable Checkpoint restoredFrom;
    /** A collective call is under way, so any call now comes from a callback. */
    private boolean busy;
    /** The commit has read its contents, so a change now would be lost. */
    private boolean sealed;

    /** No commit or {@code checkpointDue()} has looked at what the loads, or the lack of one, would lose. */
    private boolean unaudited;

    private boolean closed;

    private RankSession(Workplace place, Peers behind, Supervision supervision, Settings settings) {
        this.place = place;
        this.supervision = supervision;
        background = new Background(place.with(behind), place.peers(), settings.asyncBudget(), settings.timeout());
        mapper = settings.mapper();
        listeners = settings.listeners();
        gate = new Gate(place.peers().channel());
        scheduler = new Scheduler(place.peers().rank(), place.warnings());
        safeguard = new Safeguard(settings.slips(), place.run(), place.warnings());
        audit = new CommitAudit(safeguard, place.run());
        probe = new DirectoryProbe(place, safeguard);
        loader = new Loader(place, mapper, audit);
        importer = new Importer(place, mapper, audit);
        commits = new Commits(
                place,
                new Committer(settings.compression(), audit),
                probe,
                background,
                supervision,
                scheduler,
                listeners);
    }

    static Session open(Communicator ranks, Path directory, Settings settings, List<Finding> findings) {
        Consumer<String> warnings = message -> settings.listeners().warn(ranks.rank(), message);
        Channel channel = Channel.open(ranks, settings.timeout(), warnings);
        SlabPool pool = new SlabPool();
        Peers peers = Peers.of(channel, pool, settings.traceDirectory(), settings.listeners()::progressed);
        Peers behind =
                Peers.of(channel.openCompanion(), pool, settings.traceDirectory(), settings.listeners()::progressed);
        Supervision supervision = new Supervision(peers);
        Storage storage;
        try {
            storage = supervision.watch(settings.storage(ranks.rank()));
        } catch (RuntimeException | Error e) {
            Gate gate = new Gate(channel);
            gate.closesBecause(e);
            gate.close();
            behind.channel().close();
            throw e;
        }
        RunHistory run = new RunHistory(
                channel.environment(),
                settings.store(directory, storage, ranks.rank()),
                settings.retention(),
                warnings);
        RankSession session =
                new RankSession(new Workplace(peers, storage, directory, run, warnings), behind, supervision, settings);
        try {
            session.safeguard.check(findings);
            // Before the gate, so that every rank handles its signals by the time that any has its session.
            session.scheduler.follow(settings.policy(), directory, () -> settings.storage(ranks.rank()));
            session.scheduler.adopt(settings.earlySignals());
            // Ranks with different alignments would write over each other.
            session.unaudited = session.collective(
                    "openSession() with an alignment of " + settings.alignment(),
                    false,
                    () -> Agreement.reach(channel, "openSession()", new FirstLook(run, ranks.rank()))
                            .flag());
            return session;
        } catch (RuntimeException | Error e) {
            session.gate.closesBecause(e);
            session.close();
            throw e;
        }
    }

    @Override
    public void persist(Object state) {
        checkChangeable("persist()");
        try {
            mapper.groupOf(Objects.requireNonNull(state, "persist() needs an object, not null"));
            safeguard.screen(mapper.checkStored(state).stream().toList());
        } catch (MappingException e) {
            throw new MappingException("persist() failed on " + RankNames.here(rank()) + ": " + e.getMessage(), e);
        }
        managed.add(state);
    }

    @Override
    public void remove(Object state) {
        checkChangeable("remove()");
        managed.remove(state);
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
    public Optional<Checkpoint> restoredFrom() {
        return Optional.ofNullable(restoredFrom);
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
    public void rollback() {
        if (transaction != null || background.isThisThread()) {
            checkIdle("rollback()");
            // The program asks to drop its persists, but hardly the stored state that it has loaded into them.
            dropTransaction(loader::hasFilled, false);
            gate.rollback();
        }
    }

    private void keepTransaction() {
        loader.committed();
        managed.commit();
        transaction = null;
        sealed = false;
    }

    private void dropTransaction(Predicate<Object> missed, boolean byFailure) {
        managed.rollback(missed, mapper::groupOrClassOf, byFailure);
        loader.forgetFilled();
        transaction = null;
        sealed = false;
    }

    private void dropTransaction() {
        dropTransaction(state -> true, true);
    }

    @Override
    public CommitReport commit() {
        return commit(Commits.CALL, commits::now);
    }

    @Override
    public CompletableFuture<CommitReport> commitAsync() {
        return commit(Background.CALL, commits::behind);
    }

    private <T> T commit(String call, Function<Supplier<Contents>, Supplier<T>> work) {
        checkIdle(call);
        Supplier<T> rest;
        try {
            rest = collective(call, stop.isMade(), () -> {
                unaudited = false;
                stop.committing();
                return work.apply(() -> seal(call));
            });
        } catch (CairnException e) {
            if (background.isPassedOn(e)) {
                dropTransaction();
                throw e;
            }
            // If the checkpoint may exist, the session goes on as if it did.
            if (e instanceof OutcomeUnknownException) {
                keepTransaction();
            } else {
                dropTransaction();
            }
            if (e instanceof ConflictException) {
                // The way on is the other job's checkpoint, which a new restart will find.
                loader.endRestart();
            }
            listeners.commitFailed(rank(), e);
            throw e;
        }
        keepTransaction();
        return rest.get();
    }

    @Override
    public Due checkpointDue() {
        checkIdle(Scheduler.CALL);
        Due due;
        try {
            due = scheduler.due(gate);
        } catch (TransactionException e) {
            // As in any refused call: this transaction must not pair with the others' next.
            dropTransaction();
            throw e;
        }
        stop.answered(due);
        if (unaudited) {
            // The program has begun to compute, and its first commit may be hours away.
            unaudited = false;
            Agreement.reach(place.peers().channel(), Scheduler.CALL, () -> {
                if (rank() == 0) {
                    audit.checkEarly(!managed.list().isEmpty());
                }
            });
        }
        return due;
    }

    private Contents seal(String call) {
        Contents contents = Contents.gather(mapper, managed, transaction(call), safeguard);
        sealed = true;
        return contents;
    }

    @Override
    public Optional<Checkpoint> load() {
        return load("load()", call -> loader.fill(call, managed.list()), objects -> {})
                .map(loaded -> loaded.report().checkpoint());
    }

    @Override
    public Optional<Checkpoint> reload() {
        return load("reload()", call -> loader.refill(call, managed.list()), objects -> {})
                .map(loaded -> loaded.report().checkpoint());
    }

    @Override
    public void load(Checkpoint checkpoint) {
        load(
                "load(" + checkpoint.path().getFileName() + ")",
                call -> loader.fillFrom(call, checkpoint, managed.list()),
                objects -> {});
    }

    @Override
    public <T> List<T> load(Class<T> type) {
        Replacement<T> replacement = new Replacement<>(type, managed, mapper);
        load(
                "load(" + type.getName() + ".class)",
                call -> loader.create(call, type, replacement::find),
                replacement::adopt);
        return replacement.adopted();
    }

    @Override
    public void importFrom(Path file) {
        String call = "importFrom(" + file.getFileName() + ")";
        checkIdle(call);
        reading(call, () -> importer.fill(call, file, managed.list()));
    }

    @Override
    public <T> List<T> importFrom(Path file, Class<T> type) {
        String call = "importFrom(" + file.getFileName() + ", " + type.getName() + ".class)";
        checkIdle(call);
        Replacement<T> replacement = new Replacement<>(type, managed, mapper);
        replacement.adopt(reading(call, () -> importer.create(call, file, type, replacement::find)));
        return replacement.adopted();
    }

    private Optional<Loader.Loaded> load(
            String call, Function<String, Loader.@Nullable Loaded> action, Consumer<List<Object>> adopt) {
        checkIdle(call);
        Optional<Loader.Loaded> result;
        try {
            result = reading(call, () -> Optional.ofNullable(action.apply(call)));
        } catch (CairnException e) {
            if (!background.isPassedOn(e)) {
                listeners.loadFailed(rank(), e);
            }
            throw e;
        }
        result.ifPresent(loaded -> {
            adopt.accept(loaded.objects());
            unaudited = true;
            if (loaded.wentBack()) {
                managed.wentBack();
            }
            if (loaded.wentBack() && transaction != null) {
                transaction.wentBack();
            }
            restoredFrom = loaded.report().checkpoint();
            listeners.restored(rank(), loaded.report());
        });
        return result;
    }

    private <T> T reading(String call, Supplier<T> work) {
        return collective(call, false, () -> {
            probe.beforeLoad(call);
            return work.get();
        });
    }

    private <T> T collective(String call, boolean lastChance, Supplier<T> work) {
        background.await();
        supervision.handTo(place.peers());
        place.peers().meter().start();
        try {
            gate.enter(call);
        } catch (TransactionException e) {
            // The ranks that were committing have lost their transaction; this one's must not pair with their next.
            dropTransaction();
            throw e;
        }
        place.peers().meter().admitted();
        background.settle(lastChance);
        busy = true;
        try {
            return work.get();
        } finally {
            busy = false;
            background.passOnBreak();
        }
    }

    @Override
    public void close() {
        if (!closed || background.isThisThread()) {
            checkIdle("close()");
            closed = true;
            try {
                background.close();
                checkUncommitted();
            } finally {
                scheduler.close();
                dropTransaction(state -> false, false);
                loader.endRestart();
                gate.close();
                place.peers().pool().close();
            }
        }
    }

    private void checkUncommitted() {
        if (place.peers().channel().isBroken()) {
            return;
        }
        if (transaction != null) {
            safeguard.check(transaction.writes().stream()
                    .map(write -> new Finding(
                            Slip.UNCOMMITTED_WORK,
                            write.path(),
                            "On " + RankNames.here(rank()) + ", close() drops the write of " + write.path(),
                            "Call commit() first, or rollback() to drop it on purpose"))
                    .toList());
        }
        if (transaction != null
                && transaction.writes().isEmpty()
                && rank() == 0
                && (!transaction.tags().isEmpty() || (managed.hasNewObjects() && restoredFrom == null))) {
            safeguard.check(List.of(new Finding(
                    Slip.UNCOMMITTED_WORK,
                    "",
                    "close() drops a transaction that has tags or new objects",
                    "Call commit() first, or rollback() to drop it on purpose")));
        }
        if (stop.isIgnored() && rank() == 0) {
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

    private void checkIdle(String call) {
        checkChangeable(call);
        if (busy) {
            throw misuse(call, "from a callback of a commit or a load; call it after that has returned");
        }
    }

    private void checkChangeable(String call) {
        if (background.isThisThread()) {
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
        return new TransactionException("On " + RankNames.here(rank()) + ", " + call + " was called " + problem);
    }

    private int rank() {
        return place.peers().rank();
    }
}
