package dev.cairn.api.internal;

import java.util.function.Supplier;

/**
 * Lets code that knows nothing of messaging show the other ranks that it makes progress. Every loop over the pieces or the
 * chunks of a rank beats, so that only a rank that is stuck is silent.
 */
public final class Heartbeat {
    private static final ThreadLocal<Life> IN_CALL = new ThreadLocal<>();
    private static final int STEPS_PER_BEAT = 1024;

    /** As a {@code Runnable} it would share a linked class with other work, which the compiler would copy into every loop that beats. */
    public interface Life {
        void show();
    }

    private Heartbeat() {}

    /** Sends the beats of this thread to {@code life} during a call. */
    public static <T> T during(Life life, Supplier<T> call) {
        Life outer = IN_CALL.get();
        IN_CALL.set(life);
        try {
            return call.get();
        } finally {
            IN_CALL.set(outer);
        }
    }

    /** For a step that may take long, such as one that runs the application's code. */
    public static void beat() {
        Life life = IN_CALL.get();
        if (life != null) {
            life.show();
        }
    }

    /** For a short step, by its number. */
    public static void count(int step) {
        if (step % STEPS_PER_BEAT == STEPS_PER_BEAT - 1) {
            beat();
        }
    }
}
