package dev.cairn.mpi.internal.engine;

/** The two ways in which native MPI or MPJ Express ends on this rank, whoever started it. */
public interface Library {
    FinalizeHooks finalizeHooks();

    /** Ends this process with a non-zero exit and, where the engine can, all other ranks. Waits for nobody. */
    void abort();
}
