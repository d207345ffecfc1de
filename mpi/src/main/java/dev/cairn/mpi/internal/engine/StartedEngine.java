package dev.cairn.mpi.internal.engine;

/** Native MPI or MPJ Express, running on this rank. */
public interface StartedEngine {
    /** A transport on a new duplicate of the world communicator. Collective. */
    WireTransport openWorld();

    /** Finalises the engine, unless the application had started it, or has finalised it. Collective. */
    void stop();
}
