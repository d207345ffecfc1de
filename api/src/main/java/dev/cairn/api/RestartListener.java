package dev.cairn.api;

/** Hears of loads, on every rank, on the loading thread. Order and failures are as for {@link CommitListener}. */
@FunctionalInterface
public interface RestartListener {
    /** Runs after each load that read a checkpoint, once the objects are filled and valid. */
    void restored(int rank, LoadReport report);

    /** Runs before a load throws. */
    default void loadFailed(int rank, CairnException failure) {}
}
