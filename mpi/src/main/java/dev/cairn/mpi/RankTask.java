package dev.cairn.mpi;

import dev.cairn.api.Communicator;

/** The program that each rank runs. */
@FunctionalInterface
public interface RankTask {
    /** Runs on every rank. If it throws, ranks that wait for this one get an error. */
    void run(Communicator world) throws Exception;
}
