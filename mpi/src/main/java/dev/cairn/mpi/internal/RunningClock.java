package dev.cairn.mpi.internal;

import dev.cairn.api.internal.Environment;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A clock for deadlines, which leaves out the time for which a waiting thread stood still, as in a suspended job. Those
 * that it waits for may have stood still too. The waiter sleeps in short steps, and a step counts for little more than
 * it was meant to take. Every step counts for something, so every deadline comes. For one thread at a time.
 */
public final class RunningClock {
    /** The longest sleep that a waiter should plan, since a stop within it cannot be seen. */
    static final long MAX_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** What a step may take beyond its sleep, for polling and for being scheduled. */
    private static final long SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** A wait with a limit, which tells whether what it waits for has happened. */
    public interface TimedWait {
        boolean await(long time, TimeUnit unit) throws InterruptedException;
    }

    private final Environment environment;
    private long lastReading;
    private long now;

    public RunningClock(Environment environment) {
        this.environment = environment;
        lastReading = environment.nanoTime();
    }

    /** Waits for at most this much running time, and tells whether that was enough. */
    public static boolean await(Duration limit, TimedWait wait) throws InterruptedException {
        RunningClock clock = new RunningClock(Environment.REAL);
        long step;
        do {
            step = Math.min(MAX_STEP_NANOS, limit.toNanos() - clock.now());
            if (wait.await(step, TimeUnit.NANOSECONDS)) {
                return true;
            }
        } while (clock.step(step) < limit.toNanos());
        return false;
    }

    /** The nanoseconds from this clock's creation to the last step. It does not move between steps. */
    public long now() {
        return now;
    }

    /** Ends a step of a wait, in which the thread meant to sleep for at most this long. Returns the new time. */
    public long step(long sleepNanos) {
        return advance(sleepNanos + SLACK_NANOS);
    }

    /** Counts all the time since the last step, which the thread spent on other things than waiting. */
    long catchUp() {
        return advance(Long.MAX_VALUE);
    }

    private long advance(long maxNanos) {
        long reading = environment.nanoTime();
        now += Math.min(reading - lastReading, maxNanos);
        lastReading = reading;
        return now;
    }
}
