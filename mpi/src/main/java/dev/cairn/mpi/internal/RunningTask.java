package dev.cairn.mpi.internal;

import java.util.Optional;

/** The place of the calling code in a job that Cairn has started or borrowed. */
public record RunningTask(int rank, int size) {
    /**
     * The innermost task that is running on this thread, or on a thread that started it. A process is one rank of native
     * MPI, so there every thread belongs to the task.
     */
    public static Optional<RunningTask> current() {
        return TaskScope.innermost();
    }
}
