package dev.cairn.api.io;

/** Wraps a {@link Storage}: to log, throttle, redirect or fail its operations. Layers stack. */
@FunctionalInterface
public interface StorageLayer {
    /** Called once for each session on each rank, and with rank 0 for work outside a session. */
    Storage wrap(Storage below, int rank);
}
