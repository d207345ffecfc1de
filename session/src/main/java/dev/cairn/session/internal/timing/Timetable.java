package dev.cairn.session.internal.timing;

import dev.cairn.api.Due;
import java.time.Duration;
import java.time.Instant;

/** Decides from the requests, the clock and the commits so far. Only rank 0's is asked. Thread-safe. */
final class Timetable {
    /** A low guess, so that the commit that replaces it comes early. */
    private static final double ASSUMED_COST_SECONDS = 1;
    /** The next step or commit may be slower than any so far. */
    private static final double SAFETY_FACTOR = 1.5;

    private static final double FIRST_RETRY_SECONDS = 10;
    private static final double LAST_RETRY_SECONDS = 600;

    private final Host host;
    private final double openedAt;
    private double interval = Double.POSITIVE_INFINITY;
    private double meanTimeBetweenFailures = Double.POSITIVE_INFINITY;
    /** In seconds of the epoch, with the margin taken off. */
    private double deadline = Double.POSITIVE_INFINITY;
    /** The same for a job's time limit, which can move either way. */
    private double jobDeadline = Double.POSITIVE_INFINITY;

    private boolean requested;
    private boolean stopping;
    private double askedAt = Double.NaN;
    private double longestGap;

    private boolean inFlight;
    private double startedAt;
    /** A request that the commit in flight serves, or that a failed one did not. */
    private boolean owed;

    private double retryAt = Double.NEGATIVE_INFINITY;
    private double retryDelay = FIRST_RETRY_SECONDS;

    private boolean measured;
    /** Since when there is work that no checkpoint holds. */
    private double unsavedSince;

    private double cost = ASSUMED_COST_SECONDS;
    private double longestCommit;

    Timetable(Host host) {
        this.host = host;
        openedAt = host.seconds();
        unsavedSince = openedAt;
    }

    synchronized void every(Duration time) {
        interval = Math.min(interval, Host.secondsOf(time));
    }

    synchronized void expectFailuresEvery(Duration time) {
        meanTimeBetweenFailures = Math.min(meanTimeBetweenFailures, Host.secondsOf(time));
    }

    synchronized void endBy(Instant end, Duration margin) {
        deadline = Math.min(deadline, secondsOf(end) - Host.secondsOf(margin));
    }

    synchronized void jobEndsAt(Instant end, Duration margin) {
        jobDeadline = secondsOf(end) - Host.secondsOf(margin);
    }

    /** Stands until a commit starts; a request to stop stands for good. */
    synchronized void request(Due answer) {
        requested |= answer.checkpoint();
        stopping |= answer.stop();
    }

    synchronized Due decide() {
        double now = host.seconds();
        double left = Math.min(deadline, jobDeadline) - secondsOf(host.now());
        stopping |= left <= SAFETY_FACTOR * (nextGap(now) + lastCommits(now));
        if (stopping) {
            return Due.CHECKPOINT_AND_STOP;
        }
        boolean timeToMeasure = !measured && left <= now - openedAt;
        boolean ripe = owed || timeToMeasure || now - unsavedSince >= Math.min(interval, optimum());
        return requested || (ripe && !inFlight && now >= retryAt) ? Due.CHECKPOINT : Due.NO;
    }

    /** The longest time between two calls. The set-up stands in for it at the first call only. */
    private double nextGap(double now) {
        boolean first = Double.isNaN(askedAt);
        longestGap = first ? 0 : Math.max(longestGap, now - askedAt);
        askedAt = now;
        return first ? now - openedAt : longestGap;
    }

    /** The time that the last commit needs, after its wait for one in flight. */
    private double lastCommits(double now) {
        return inFlight ? 2 * Math.max(longestCommit, now - startedAt) : longestCommit;
    }

    /** Daly's estimate of the best time to compute between two commits. */
    private double optimum() {
        double ratio = cost / (2 * meanTimeBetweenFailures);
        if (ratio >= 1 || Double.isInfinite(meanTimeBetweenFailures)) {
            return meanTimeBetweenFailures;
        }
        return Math.sqrt(2 * cost * meanTimeBetweenFailures) * (1 + Math.sqrt(ratio) / 3 + ratio / 9) - cost;
    }

    synchronized void started() {
        inFlight = true;
        startedAt = host.seconds();
        owed |= requested;
        requested = false;
    }

    synchronized void committed(double blocked, double untilDurable) {
        cost = measured ? (cost + blocked) / 2 : blocked;
        longestCommit = Math.max(longestCommit, untilDurable);
        unsavedSince = startedAt + blocked;
        measured = true;
        inFlight = false;
        owed = false;
        retryAt = Double.NEGATIVE_INFINITY;
        retryDelay = FIRST_RETRY_SECONDS;
    }

    synchronized void failed() {
        inFlight = false;
        retryAt = host.seconds() + retryDelay;
        retryDelay = Math.min(LAST_RETRY_SECONDS, 2 * retryDelay);
    }

    private static double secondsOf(Instant time) {
        return time.getEpochSecond() + time.getNano() / 1e9;
    }
}
