package dev.cairn.session.internal.timing;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The signals that ask one rank for one kind of answer. A launcher's signal reaches the ranks at different moments, so a
 * rank that learns of it from the others first takes its own copy for an echo.
 */
final class SignalInbox {
    static final double ECHO_SECONDS = 2;

    private final Host host;
    /** Stamped on arrival, because the next look may come only after a long commit. */
    private final Queue<Double> arrivals = new ConcurrentLinkedQueue<>();

    private double echoUntil = Double.NEGATIVE_INFINITY;
    private boolean waiting;

    SignalInbox(Host host) {
        this.host = host;
    }

    /** Thread-safe. */
    void arrive() {
        arrivals.add(host.seconds());
    }

    /** Whether there is a signal that the ranks have not yet agreed on. */
    boolean hasNews() {
        for (Double arrival = arrivals.poll(); arrival != null; arrival = arrivals.poll()) {
            waiting |= arrival > echoUntil;
            echoUntil = Double.NEGATIVE_INFINITY;
        }
        return waiting;
    }

    /** The ranks have agreed that one of them had such a signal. */
    void agreed() {
        if (!waiting) {
            echoUntil = host.seconds() + ECHO_SECONDS;
        }
        waiting = false;
    }
}
