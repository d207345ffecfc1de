package dev.cairn.session;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.ConflictException;
import dev.cairn.api.Due;
import dev.cairn.api.ImportOptions;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Region;
import dev.cairn.api.Session;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.io.Storage;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.agreement.Gate;
import dev.cairn.session.internal.async.AsyncCommit;
import dev.cairn.session.internal.commit.Committer;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.SessionContext;
import dev.cairn.session.internal.load.Importer;
import dev.cairn.session.internal.load.Loader;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.session.internal.report.Listeners;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.timing.CommitTimer;
import dev.cairn.session.internal.timing.Scheduler;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.session.internal.transaction.Replacement;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.RunHistory;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The collective calls of one rank's session: the steps of each, in order. */
final class RankSession extends SessionState {
    /** A look for a trigger in a bucket holds up the computation, and will soon be repeated. */
    private static final Duration TRIGGER_TIMEOUT = Duration.ofMillis(200);

    private final SessionContext session;

    private final Listeners listeners;
    private final Gate gate;
    private final Scheduler scheduler;
    private final Committer committer;

    private final Importer importer;

    private final DirectoryProbe probe;

    /** No commit or {@code checkpointDue()} has looked at what the loads, or the lack of one, would lose. */
    private boolean unaudited;

    private RankSession(SessionContext session, AsyncCommit async, Settings settings) {
        super(session, async, settings);
        this.session = session;
        listeners = settings.listeners();
        gate = new Gate(session.context().channel());
        scheduler = new Scheduler(rank, session.warnings());
        probe = new DirectoryProbe(session, safeguard);

        importer = new Importer(session, mapper, audit);
        committer = new Committer(settings.compression(), settings.isIncremental(), audit, listeners::publishing);
    }

    static Session open(Communicator ranks, Factory factory, List<Finding> findings) {
        Settings settings = factory.settings();
        Path directory = factory.directory();
        Consumer<String> warnings = message -> settings.listeners().warn(ranks.rank(), message);
        Channel channel = Channel.open(ranks, settings.timeout(), warnings);
        SlabPool pool = new SlabPool();
        CallContext context = CallContext.of(
                channel, pool, settings.threads(), factory.traceDirectory(), settings.listeners()::progressed);
        CallContext companion = CallContext.of(
                channel.openCompanion(),
                pool,
                settings.threads(),
                factory.traceDirectory(),
                settings.listeners()::progressed);
        AsyncCommit async = new AsyncCommit(context, companion, settings.listeners(), settings.asyncBudget());
        Storage storage;
        try {
            storage = async.metered(settings.storage(ranks.rank(), channel.environment(), settings.timeout()));
        } catch (RuntimeException | Error e) {
            Gate gate = new Gate(channel);
            gate.closesBecause(e);
            gate.close();
            async.close();
            throw e;
        }
        RunHistory run = new RunHistory(
                channel.environment(),
                settings.store(directory, storage, ranks.rank(), channel.environment()),
                settings.retention(),
                warnings);
        RankSession session = new RankSession(new SessionContext(context, storage, run, warnings), async, settings);
        try {
            session.safeguard.check(findings);
            // Before the gate, so that every rank handles its signals by the time that any has its session.
            session.scheduler.follow(
                    settings.policy(),
                    directory,
                    () -> settings.storage(ranks.rank(), channel.environment(), TRIGGER_TIMEOUT));
            session.scheduler.adopt(settings.earlySignals());

            session.collective(
                    "openSession() with " + settings.layout(),
                    false,
                    () -> Agreement.reach(channel, "openSession()", session::firstLook),
                    e -> {});
            return session;
        } catch (RuntimeException | Error e) {
            session.gate.closesBecause(e);
            session.close();
            throw e;
        }
    }

    /** Rank 0 lists the directory, and tells all ranks whether it has checkpoints. */
    private void firstLook() {
        unaudited = session.context()
                .collectives()
                .broadcast(() -> {
                    session.run().accept(session.run().store().list());
                    return new Encoder().flag(session.run().hasCheckpoints());
                })
                .flag();
    }

    @Override
    public void rollback() {
        if (inTransaction() || async.isThisThread()) {
            checkIdle("rollback()");
            // The program asks to drop its persists, but hardly the stored state that it has loaded into them.
            dropTransaction(loader::hasFilled, false);
            gate.rollback();
        }
    }

    @Override
    public CommitReport commit() {
        Report report = commit(
                "commit()",
                (timer, contents) ->
                        timer.lastStep(() -> write(session, "commit()", () -> contents.apply(session.context()))));
        listeners.committed(rank, report);
        return report;
    }

    @Override
    public CompletableFuture<CommitReport> commitAsync() {
        BiFunction<CallContext, Contents, Report> write =
                (context, copy) -> write(session.with(context), AsyncCommit.CALL, () -> copy);
        return commit(AsyncCommit.CALL, (timer, contents) -> async.prepare(timer, contents, write))
                .get();
    }

    @Override
    public void awaitCommit() {
        checkIdle("awaitCommit()");
        async.await();
    }

    private <T> T commit(String call, BiFunction<CommitTimer, Function<CallContext, Contents>, T> work) {
        Supplier<T> timed = () -> {
            unaudited = false;

            return work.apply(new CommitTimer(scheduler), context -> seal(call, context));
        };
        T result = collective(call, true, timed, this::commitFailed);
        keepTransaction();
        return result;
    }

    private Report write(SessionContext where, String call, Supplier<Contents> contents) {
        probe.beforeCommit(where.context(), call);
        return committer.commit(where, call, contents);
    }

    private void commitFailed(CairnException failure) {
        // If the checkpoint may exist, the session goes on as if it did.
        if (failure instanceof OutcomeUnknownException) {
            keepTransaction();
        } else {
            dropTransaction();
        }
        if (failure instanceof ConflictException) {
            // The way on is the other job's checkpoint, which a new restart will find.
            loader.endRestart();
        }
        listeners.commitFailed(rank, failure);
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

        if (unaudited) {
            // The program has begun to compute, and its first commit may be hours away.
            unaudited = false;
            Agreement.reach(session.context().channel(), Scheduler.CALL, () -> {
                if (rank == 0) {
                    audit.checkEarly(!managed.list().isEmpty());
                }
            });
        }
        return due;
    }

    @Override
    public Optional<Checkpoint> load() {
        return load("load()", call -> loader.fill(call, managed.list()), null);
    }

    @Override
    public Optional<Checkpoint> reload() {
        return load("reload()", call -> loader.refill(call, managed.list()), null);
    }

    @Override
    public void load(Checkpoint checkpoint) {
        load(
                "load(" + CheckpointInfo.addressOf(checkpoint).getFileName() + ")",
                call -> loader.fillFrom(call, checkpoint, managed.list()),
                null);
    }

    @Override
    public <T> List<T> load(Class<T> type) {
        Replacement<T> replacement = new Replacement<>(type, managed, mapper);
        load("load(" + type.getName() + ".class)", call -> loader.create(call, type, replacement::find), replacement);
        return replacement.adopted();
    }

    @Override
    public void read(String path, Region region, Object array) {
        Optional<Checkpoint> begun =
                read("read()", call -> loader.read(call, path, region, array), e -> listeners.loadFailed(rank, e));
        begun.ifPresent(this::beganRestart);
    }

    @Override
    public void importFrom(Path file) {
        fillFrom(ObjectPath.requireLocal(file, "importFrom(URI)"), null);
    }

    @Override
    public void importFrom(URI file) {
        fillFrom(ObjectPath.of(file), null);
    }

    @Override
    public void importFrom(Path file, ImportOptions options) {
        fillFrom(
                ObjectPath.requireLocal(file, "importFrom(URI, ImportOptions)"),
                Objects.requireNonNull(options, "options"));
    }

    @Override
    public void importFrom(URI file, ImportOptions options) {
        fillFrom(ObjectPath.of(file), Objects.requireNonNull(options, "options"));
    }

    private void fillFrom(Path file, @Nullable ImportOptions options) {
        String name = "importFrom(" + file.getFileName() + (options == null ? ")" : ", options)");
        read(name, call -> importer.fill(call, file, options, managed.list()), e -> {});
        noteLoaded(null);
    }

    @Override
    public <T> List<T> importFrom(Path file, Class<T> type) {
        return createFrom(ObjectPath.requireLocal(file, "importFrom(URI, Class)"), type);
    }

    @Override
    public <T> List<T> importFrom(URI file, Class<T> type) {
        return createFrom(ObjectPath.of(file), type);
    }

    private <T> List<T> createFrom(Path file, Class<T> type) {
        String name = "importFrom(" + file.getFileName() + ", " + type.getName() + ".class)";
        Replacement<T> replacement = new Replacement<>(type, managed, mapper);
        replacement.adopt(read(name, call -> importer.create(call, file, type, replacement::find), e -> {}));
        noteLoaded(replacement);
        return replacement.adopted();
    }

    private Optional<Checkpoint> load(
            String name, Function<String, Loader.@Nullable Loaded> work, @Nullable Replacement<?> replacement) {
        Optional<Loader.Loaded> result =
                read(name, call -> Optional.ofNullable(work.apply(call)), e -> listeners.loadFailed(rank, e));
        if (replacement != null) {
            result.ifPresent(loaded -> replacement.adopt(loaded.objects()));
        }
        noteLoaded(replacement);
        result.ifPresent(loaded -> {
            unaudited = true;
            restored(loaded);
            listeners.restored(rank, loaded.report());
        });
        return result.map(loaded -> loaded.report().checkpoint());
    }

    private <T> T read(String call, Function<String, T> work, Consumer<CairnException> failed) {
        Supplier<T> probed = () -> {
            probe.beforeLoad(call);
            return work.apply(call);
        };
        return collective(call, false, probed, failed);
    }

    /** {@code failed} hears of this call's own failure, and not of an earlier commit's, which the call only throws. */
    private <T> T collective(String call, boolean commits, Supplier<T> work, Consumer<CairnException> failed) {
        checkIdle(call);
        CairnException earlier;
        try {
            earlier = async.admit(() -> enter(call), commits && scheduler.hasSaidStop());
            if (earlier == null) {
                return whileBusy(work);
            }
        } catch (CairnException e) {
            failed.accept(e);
            throw e;
        }
        if (commits) {
            dropTransaction();
        }
        throw earlier;
    }

    private void enter(String call) {
        session.context().meter().start();
        try {
            gate.enter(call);
        } catch (TransactionException e) {
            // The ranks that were committing have lost their transaction; this one's must not pair with their next.
            dropTransaction();
            throw e;
        }
        session.context().meter().admitted();
    }

    @Override
    public void close() {
        if (markClosed()) {
            try {
                async.close();
                if (!session.context().channel().isBroken()) {
                    checkUncommitted(scheduler.isStopIgnored());
                }
            } finally {
                scheduler.close();
                dropTransaction(object -> false, false);
                loader.endRestart();
                gate.close();
                session.context().pool().close();
            }
        }
    }
}
