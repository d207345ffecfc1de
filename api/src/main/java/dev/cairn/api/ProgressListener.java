package dev.cairn.api;

/**
 * Hears how far each rank is, on that rank's thread, so it should return quickly. Order and failures are as for
 * {@link CommitListener}.
 */
@FunctionalInterface
public interface ProgressListener {
    /** Runs when a rank starts on its chunks, at most ten times a second after that, and when it has finished them. A first load starts a second time if it has {@code @Nullable} arrays with values in them, which it fills last. */
    void progressed(Progress progress);
}
