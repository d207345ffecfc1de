package dev.cairn.api.internal;

import java.util.function.Supplier;

/**
 * Lets code that knows nothing of messaging show the other ranks that it makes progress. Every loop over the pieces or the
 * chunks of a rank beats, so that only a rank that is stuck is silent.
 */
public final class Heartbeat {
    private static final ThreadLocal<Runnable> IN_CALL = new ThreadLocal<>();
    private static final int STEPS_PER_BEAT = 1024;

    private Heartbeat() {}

    /** Sends the beats of this thread to {@code showLife} during a call. */
    public static <T> T during(Runnable showLife, Supplier<T> call) {
        Runnable outer = IN_CALL.get();
        IN_CALL.set(showLife);
        try {
            return call.get();
        } finally {
            IN_CALL.set(outer);
        }
    }

    /** For a step that may take long, such as one that runs the application's code. */
    public static void beat() {
        Runnable showLife = IN_CALL.get();
        if (showLife != null) {
            showLife.run();
        }
    }

    /** For a short step, by its number. */
    public static void count(int step) {
        if (step % STEPS_PER_BEAT == STEPS_PER_BEAT - 1) {
            beat();
        }
    }
}
