package dev.cairn.api.io;

/** Wraps a {@link Storage}: to log, throttle, redirect or fail its operations. Layers stack. */
@FunctionalInterface
public interface StorageLayer {
    /** Called once for each session on each rank, and with rank 0 for work outside a session. */
    Storage wrap(Storage below, int rank);

    /**
     * Whether several threads of one rank may read from a file of this layer at once. Unless all layers allow it, a rank makes
     * one call at a time, though not always on the same thread.
     */
    default boolean allowsConcurrentReads() {
        return false;
    }
}
