package dev.cairn.session.internal.async;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitReport;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.io.LoggingLayer;
import dev.cairn.api.io.Storage;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.Workers;
import dev.cairn.session.internal.report.Listeners;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.timing.CommitTimer;
import dev.cairn.session.internal.transaction.Contents;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the state of a session's background commits, of which one runs at a time. They work on a channel of their own,
 * which leaves the session's channel to the application's thread, for the calls that do not wait for them.
 */
public final class AsyncCommit {
    public static final String CALL = "commitAsync()";

    private static final ThreadLocal<AsyncCommit> OWNER = new ThreadLocal<>();

    /** What became of one commit. Its thread writes the failure before it completes {@code decided}. */
    private static final class Outcome {
        final CompletableFuture<Boolean> decided = new CompletableFuture<>();
        final CompletableFuture<Boolean> announced = new CompletableFuture<>();
        final AtomicBoolean seen = new AtomicBoolean();
        volatile @Nullable CairnException failure;
        /** False for what struck this rank after the verdict, of which the others know nothing. */
        volatile boolean shared;
    }

    /** What a commit is to store: a copy, or the live contents and, on rank 0, the reason why some rank cannot copy. */
    private record Prepared(Contents contents, boolean copied, String obstacle) {}

    private final CallContext foreground;
    private final CallContext background;
    private final Listeners listeners;
    private final long budget;
    private final int rank;
    private final Snapshot snapshot = new Snapshot();
    /** Failed commits that did not cancel a later one, because the run was about to stop. */
    private final List<Outcome> deferred = new ArrayList<>();
    /** The side that has the storage. It changes only while no call is at work. */
    private CallContext active;

    private @Nullable Outcome last;
    private boolean warned;

    public AsyncCommit(CallContext foreground, CallContext background, Listeners listeners, long budget) {
        this.foreground = foreground;
        this.background = background;
        this.listeners = listeners;
        this.budget = budget;
        rank = foreground.rank();
        active = foreground;
    }

    /** Whether this is the thread of a commit of any session. */
    public static boolean isAnyCommitThread() {
        return OWNER.get() != null;
    }

    public boolean isThisThread() {
        return OWNER.get() == this;
    }

    /** Meters each file operation, and shows the other ranks that this one is alive, on behalf of the call that is at work. */
    public Storage metered(Storage below) {
        return new LoggingLayer(event -> Workers.onCaller(() -> {
                    active.meter().record(event);
                    active.channel().showLifeIfDue();
                }))
                .wrap(below, rank);
    }

    /**
     * Collective. Copies the contents or, if some rank cannot, commits them at once. Returns what is left to do after the
     * transaction has ended: a listener may begin the next one, and ending one uses the storage, which the thread then has alone.
     */
    public Supplier<CompletableFuture<CommitReport>> prepare(
            CommitTimer timer,
            Function<CallContext, Contents> source,
            BiFunction<CallContext, Contents, Report> write) {
        active = background;
        background.meter().start();
        background.meter().admitted();
        AtomicReference<Prepared> result = new AtomicReference<>();
        timer.step(() -> Agreement.reach(background.channel(), CALL, () -> result.set(copy(source.apply(background)))));
        Prepared prepared = Objects.requireNonNull(result.get());
        Supplier<Report> commit = () -> timer.lastStep(() -> write.apply(background, prepared.contents()));
        if (prepared.copied()) {
            timer.unblock();
            return () -> start(commit);
        }
        if (rank == 0 && !warned) {
            warned = true;
            listeners.warn(0, CALL + " commits synchronously, because " + prepared.obstacle());
        }
        Report report = commit.get();
        return () -> {
            listeners.committed(rank, report);
            return CompletableFuture.completedFuture(report);
        };
    }

    /** Collective. No rank allocates unless all may, and none copies unless all can. */
    private Prepared copy(Contents live) {
        Collectives all = background.collectives();
        long[] lengths = Snapshot.lengthsOf(live);
        long bytes = Snapshot.bytesOf(live, lengths);
        if (!all.any(!obstacle(bytes).isEmpty()) && !all.any(!snapshot.reserve(bytes, budget))) {
            return new Prepared(snapshot.copy(live, lengths, background.channel()::tick), true, "");
        }
        snapshot.release();
        Stream<String> obstacles =
                all.gather(new Encoder().text(obstacle(bytes))).stream().map(each -> new Decoder(each).text());
        return new Prepared(
                live,
                false,
                obstacles.filter(text -> !text.isEmpty()).findFirst().orElse(""));
    }

    private String obstacle(long bytes) {
        if (!background.channel().allowsThreads()) {
            return "MPI is not thread-safe on " + RankNames.here(rank) + ". Initialise it with MPI_THREAD_MULTIPLE";
        }
        if (bytes > budget) {
            return "the copy on " + RankNames.here(rank) + " needs " + bytes + " bytes, past the budget of " + budget
                    + ". Raise asyncBudget";
        }
        return snapshot.wasRefused(bytes)
                ? "the JVM of " + RankNames.here(rank) + " has no room for a copy of " + bytes
                        + " bytes. Raise -XX:MaxDirectMemorySize"
                : "";
    }

    private CompletableFuture<CommitReport> start(Supplier<Report> commit) {
        Outcome outcome = new Outcome();
        CompletableFuture<CommitReport> future =
                new WatchedFuture<>(outcome.seen, thrown -> thrown.equals(outcome.failure));
        // A task that forgets to close its session must not take the messaging away from its last commit.
        background.channel().beforeLeaving(this::close);
        try {
            // No daemon, so that the JVM does not end in the middle of a checkpoint.
            foreground.environment().start("cairn-commit-" + rank, false, () -> run(commit, outcome, future));
        } catch (OutOfMemoryError e) {
            String reason = "In " + CALL + ", " + RankNames.here(rank) + " could not start a thread: " + e;
            background.channel().breakOff(reason);
            throw foreground.channel().breakOff(reason);
        }
        last = outcome;
        return future;
    }

    /** Commits, tells the listeners, and then runs the stages of the future. */
    private void run(Supplier<Report> commit, Outcome outcome, CompletableFuture<CommitReport> future) {
        OWNER.set(this);
        try {
            Report report = decide(commit, outcome);
            CairnException failure = outcome.failure;
            if (failure == null) {
                listeners.committed(rank, Objects.requireNonNull(report));
            } else {
                listeners.failedInBackground(rank, failure);
            }
            listeners.watch(
                    rank,
                    "A stage of the future of " + CALL,
                    failure == null ? () -> future.complete(report) : () -> future.completeExceptionally(failure));
        } finally {
            OWNER.remove();
            outcome.announced.complete(true);
        }
    }

    private @Nullable Report decide(Supplier<Report> commit, Outcome outcome) {
        try {
            return commit.get();
        } catch (RuntimeException | Error e) {
            outcome.shared = e instanceof CairnException;
            outcome.failure = e instanceof CairnException known
                    ? known
                    : new CairnException("On " + RankNames.here(rank) + ", " + CALL + " failed with " + e, e)
                            .initRank(rank);
            return null;
        } finally {
            outcome.decided.complete(true);
        }
    }

    /** Waits for a commit, which the timeout bounds, and a while for its listeners and stages. */
    private @Nullable CairnException failureOf(Outcome outcome) {
        Environment environment = foreground.environment();
        environment.await(outcome.decided, Long.MAX_VALUE);
        // Any longer, and the other ranks would take this one for lost.
        long patience = TimeUnit.NANOSECONDS.convert(listeners.timeout().dividedBy(2));
        if (!environment.await(outcome.announced, patience) && outcome.announced.complete(false)) {
            listeners.warn(
                    rank,
                    "On " + RankNames.here(rank) + ", a listener or a stage of the last " + CALL
                            + " has not returned within half the timeout, so the session goes on beside it");
        }
        return outcome.failure;
    }

    /** Local. Waits for the last commit, and throws its failure unless this rank has looked at it. */
    public void await() {
        Outcome outcome = last;
        CairnException failure = outcome == null ? null : failureOf(outcome);
        if (outcome != null && failure != null && !outcome.seen.getAndSet(true)) {
            throw failure;
        }
    }

    /**
     * Collective. Waits for the last commit, and then takes the session's next call through its gate.
     *
     * @param lastChance whether the call is a commit before the run stops, which leaves a failure to {@link #close}
     * @return the last commit's failure if no rank has looked at it; the call must then throw that, and do nothing else
     */
    public @Nullable CairnException admit(Runnable gate, boolean lastChance) {
        Outcome outcome = last;
        CairnException failure = outcome == null ? null : failureOf(outcome);
        if (outcome != null && failure != null) {
            snapshot.release();
            if (!outcome.shared) {
                background.channel().breakOff(String.valueOf(failure.getMessage()));
            }
        }
        shareBreak();
        if (outcome != null && failure != null && foreground.channel().isBroken() && !outcome.seen.get()) {
            // A rank is lost, so there is no use in asking the others whether they have looked.
            last = null;
            return failure;
        }
        active = foreground;
        gate.run();
        last = null;
        if (outcome == null || failure == null) {
            return null;
        }
        if (lastChance) {
            deferred.add(outcome);
            return null;
        }
        return foreground.collectives().any(outcome.seen.get()) ? null : failure;
    }

    /** A lost rank is lost to the whole session. */
    public void shareBreak() {
        foreground.channel().breakWith(background.channel());
    }

    /** Local. Waits for the last commit, and throws the failures that this rank has not looked at. */
    public void close() {
        try {
            List<CairnException> unseen = Stream.concat(deferred.stream(), Stream.ofNullable(last))
                    .filter(each -> failureOf(each) != null && !each.seen.get())
                    .map(each -> Objects.requireNonNull(each.failure))
                    .toList();
            deferred.clear();
            last = null;
            if (!unseen.isEmpty()) {
                unseen.stream().skip(1).forEach(unseen.get(0)::addSuppressed);
                throw unseen.get(0);
            }
        } finally {
            snapshot.release();
            background.channel().close();
        }
    }
}
