package dev.cairn.session.internal.background;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitReport;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.transaction.Contents;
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
    private volatile @Nullable Flight flight;
    private @Nullable CairnException passedOn;
    private boolean warned;

    public Background(Workplace place, Peers foreground, long budget) {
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
    public CompletableFuture<CommitReport> launch(Supplier<CommitReport> commit) {
        Flight next = new Flight(place.peers().rank(), commit);
        flight = next;
        // A task that forgets to close its session must not take the messaging away from its last commit.
        place.peers().channel().beforeLeaving(this::close);
        try {
            return next.start();
        } catch (OutOfMemoryError e) {
            flight = null;
            String reason = "In " + CALL + ", rank " + place.peers().rank() + " could not start a thread: " + e;
            place.peers().channel().breakOff(reason);
            throw foreground.channel().breakOff(reason);
        }
    }

    public boolean isThisThread() {
        Flight current = flight;
        return current != null && current.isThisThread();
    }

    /** Waits for the commit in flight. If that lost a rank, there is no use in asking the others about its failure. */
    public void await() {
        Flight last = flight;
        if (last != null) {
            CairnException failure = last.await();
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

    /** A lost rank is lost to the whole session. */
    public void passOnBreak() {
        String reason = place.peers().channel().brokenBy();
        if (reason != null) {
            foreground.channel().breakOff(reason);
        }
    }

    /** Collective, after {@link #await}. Throws the last commit's failure on all ranks, if none has looked at it. */
    public void settle() {
        throwUnless(foreground.collectives()::any);
    }

    private void throwUnless(Predicate<Boolean> excused) {
        Flight last = flight;
        CairnException failure = last == null ? null : last.await();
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
            throwUnless(seen -> seen);
        } finally {
            snapshot.release();
            place.peers().channel().close();
        }
    }
}
