package dev.cairn.mpi.internal.engine;

/** Native MPI or MPJ Express, running on this rank. */
public interface StartedEngine {
    /** A transport on a new duplicate of the world communicator. Collective. */
    WireTransport openWorld();

    /** Finalises the engine, unless the application had started it. Collective. */
    void stop();

    /** Ends this process with a non-zero exit and, where the engine can, all other ranks. Waits for nobody. */
    void abort();
}
