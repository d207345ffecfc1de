package dev.cairn.mpi.internal;

import dev.cairn.api.internal.Interrupts;

/** Paces one wait: it spins while an answer is likely, then sleeps ever longer, so that waiting ranks free their cores. */
final class Backoff {
    private static final long SPIN_NANOS = 2_000_000;
    private static final long MAX_NAP_NANOS = 20_000_000;

    private final Transport transport;
    private final long start;

    Backoff(Transport transport) {
        this.transport = transport;
        start = transport.environment().nanoTime();
    }

    /**
     * Lets a little time pass; up to {@code patienceNanos} where a message ends it early. An interrupt stays pending.
     *
     * @return the longest that it meant to sleep, for a {@link RunningClock}
     */
    @SuppressWarnings("ThreadPriorityCheck") // Yielding lets a rank that shares this core run.
    long pause(long patienceNanos) {
        long waited = transport.environment().nanoTime() - start;
        if (waited < SPIN_NANOS && transport.spins()) {
            Thread.yield();
            return 0;
        }
        // A nap of a sixteenth of the wait so far adds at most that share to it.
        long nap = transport.wakesEarly()
                ? Math.min(RunningClock.MAX_STEP_NANOS, patienceNanos)
                : Math.min(MAX_NAP_NANOS, 1 + waited / 16);
        Interrupts.deferDuring(() -> transport.idle(nap));
        return nap;
    }
}
