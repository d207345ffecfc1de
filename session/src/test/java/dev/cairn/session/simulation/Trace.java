package dev.cairn.session.simulation;

import java.io.PrintStream;
import java.util.Locale;
import java.util.function.Supplier;

/** All that happens under one seed, as a hash, and the first rule that was broken. */
final class Trace {
    private final PrintStream log;
    private long hash;
    private AssertionError violation;

    /** The log may be null. */
    Trace(PrintStream log) {
        this.log = log;
    }

    void add(long time, int rank, String event, Object subject, long number) {
        String text = subject.toString();
        hash = ((((hash * 31 + time) * 31 + rank) * 31 + event.hashCode()) * 31 + text.hashCode()) * 31 + number;
        if (log != null) {
            log.printf(Locale.ROOT, "%12.6f %2d %s %s %d%n", time / 1e9, rank, event, text, number);
        }
    }

    long hash() {
        return hash;
    }

    /** Does not throw, since Cairn would catch that and take it for a fault. */
    void violation(String rule, Throwable cause) {
        if (log != null) {
            log.println("VIOLATION " + rule);
        }
        if (violation == null) {
            violation = new AssertionError(rule, cause);
        }
    }

    void require(boolean holds, Supplier<String> rule) {
        if (!holds) {
            violation(rule.get(), null);
        }
    }

    void throwViolation() {
        if (violation != null) {
            throw violation;
        }
    }
}
