package dev.cairn.api.internal;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Cairn's rule for interrupts: a call goes on to its end, and leaves the thread's flag set. A rank that stopped halfway
 * would take the other ranks' call with it, and a job that is told to stop wants its last checkpoint.
 */
public final class Interrupts {
    /** A wait that can be begun again. */
    public interface Wait<T extends @Nullable Object, E extends Exception> {
        T get() throws InterruptedException, E;
    }

    private Interrupts() {}

    /** Waits to the end, however often the thread is interrupted. */
    public static <T extends @Nullable Object, E extends Exception> T outlast(Wait<T, E> wait) throws E {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return wait.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            restore(interrupted);
        }
    }

    /** Hides an earlier interrupt from an action, which would otherwise fail or not sleep. */
    public static <T extends @Nullable Object> T deferDuring(Supplier<T> action) {
        boolean interrupted = Thread.interrupted();
        try {
            return action.get();
        } finally {
            restore(interrupted);
        }
    }

    public static void deferDuring(Runnable action) {
        deferDuring(() -> {
            action.run();
            return true;
        });
    }

    private static void restore(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
