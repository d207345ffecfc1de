package dev.cairn.session.internal.background;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitReport;
import dev.cairn.api.internal.RankNames;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.transaction.Contents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session's asynchronous commits. They work on a channel of their own, which leaves the session's channel to the
 * application's thread, for the calls that do not wait for them.
 */
public final class Background {
    public static final String CALL = "commitAsync()";

    /** What a commit is to store, and whether every rank has a copy of its own part. */
    public record Frozen(Contents contents, boolean everywhere) {}

    private final Workplace place;
    private final Peers foreground;
    private final long budget;
    private final Snapshot snapshot = new Snapshot();
    private final Duration timeout;
    private final ThreadLocal<Boolean> onCommitThread = ThreadLocal.withInitial(() -> false);
    private @Nullable Flight flight;

    /** Failed commits that did not cancel a later one, because the run was about to stop. */
    private final List<Flight> overtaken = new ArrayList<>();

    private @Nullable CairnException passedOn;
    private boolean warned;

    public Background(Workplace place, Peers foreground, long budget, Duration timeout) {
        this.timeout = timeout;
        this.place = place;
        this.foreground = foreground;
        this.budget = budget;
    }

    public Workplace place() {
        return place;
    }

    /** Collective. Copies the contents, and says once if that cannot be done. */
    public Frozen freeze(Supplier<Contents> source) {
        Peers peers = place.peers();
        peers.meter().start();
        peers.meter().admitted();
        Freeze freeze = new Freeze(peers, snapshot, budget, source);
        String obstacle = Agreement.reach(peers.channel(), CALL, freeze).text();
        if (!obstacle.isEmpty() && !warned && peers.rank() == 0) {
            warned = true;
            place.warnings().accept(CALL + " commits synchronously, because " + obstacle);
        }
        return new Frozen(freeze.contents(), obstacle.isEmpty());
    }

    /** Runs the rest of a commit on a new thread. */
    public CompletableFuture<CommitReport> launch(Supplier<Report> commit, Announcer announcer) {
        int rank = place.peers().rank();
        Flight next = new Flight();

        flight = next;
        // A task that forgets to close its session must not take the messaging away from its last commit.
        place.peers().channel().beforeLeaving(this::close);
        try {
            // No daemon, so that the JVM does not end in the middle of a checkpoint.
            foreground.environment().start("cairn-commit-" + rank, false, () -> {
                onCommitThread.set(true);
                next.run(rank, commit, announcer);
            });
            return next.future();
        } catch (OutOfMemoryError e) {
            flight = null;
            String reason =
                    "In " + CALL + ", " + RankNames.here(place.peers().rank()) + " could not start a thread: " + e;
            place.peers().channel().breakOff(reason);
            throw foreground.channel().breakOff(reason);
        }
    }

    public boolean isThisThread() {
        return onCommitThread.get();
    }

    /** Waits for the commit in flight. If that lost a rank, there is no use in asking the others about its failure. */
    public void await() {
        Flight last = flight;
        if (last != null) {
            CairnException failure = outcomeOf(last);
            if (failure == null) {
                flight = null;
            } else {
                snapshot.release();
                if (!last.isFailureShared()) {
                    place.peers().channel().breakOff(String.valueOf(failure.getMessage()));
                }
            }
        }
        passOnBreak();
        if (foreground.channel().isBroken()) {
            throwUnless(seen -> seen);
        }
    }

    private @Nullable CairnException outcomeOf(Flight last) {
        // Any longer, and the other ranks would take this one for lost.
        if (!last.await(foreground.environment(), timeout.dividedBy(2))) {
            place.warnings()
                    .accept("On " + RankNames.here(place.peers().rank()) + ", a listener or a stage of the last " + CALL
                            + " has not returned within half the timeout, so the session goes on beside it");
        }
        return last.failure();
    }

    /** A lost rank is lost to the whole session. */
    public void passOnBreak() {
        foreground.channel().breakWith(place.peers().channel());
    }

    /**
     * Collective, after {@link #await}. Throws the last commit's failure on all ranks, if none has looked at it.
     *
     * @param lastChance whether the call is a commit before the run stops, which leaves that failure to {@link #close}
     */
    public void settle(boolean lastChance) {
        if (lastChance && flight != null) {
            overtaken.add(flight);
            flight = null;
        }
        throwUnless(foreground.collectives()::any);
    }

    private void throwUnless(Predicate<Boolean> excused) {
        Flight last = flight;
        CairnException failure = last == null ? null : outcomeOf(last);
        flight = null;
        if (last != null && failure != null && !excused.test(last.isFailureSeen())) {
            passedOn = failure;
            throw failure;
        }
    }

    /** Whether an exception is that of an earlier commit, which the present call has only passed on. */
    public boolean isPassedOn(CairnException thrown) {
        return thrown.equals(passedOn);
    }

    /** Waits for the commit in flight, and throws its failure if this rank has not looked at it. Local. */
    public void close() {
        try {
            if (flight != null) {
                outcomeOf(flight);
                overtaken.add(flight);
                flight = null;
            }
            List<CairnException> unseen = overtaken.stream()
                    .filter(each -> !each.isFailureSeen())
                    .map(Flight::failure)
                    .filter(Objects::nonNull)
                    .toList();
            overtaken.clear();
            if (!unseen.isEmpty()) {
                unseen.stream().skip(1).forEach(unseen.get(0)::addSuppressed);
                throw unseen.get(0);
            }
        } finally {
            snapshot.release();
            place.peers().channel().close();
        }
    }
}
