package dev.cairn.mpi;

import dev.cairn.api.CairnException;
import dev.cairn.api.Communicator;
import dev.cairn.api.RankFailureException;
import org.jspecify.annotations.Nullable;

/** How a task's failure reaches the caller. */
final class Failures {
    private Failures() {}

    /** Runs the task, and returns what it threw. */
    static @Nullable Throwable of(RankTask task, Communicator world) {
        try {
            task.run(world);
            return null;
        } catch (Throwable failure) {
            return failure;
        }
    }

    /** Cleans up, and then throws the failure, if any. It stays primary if the clean-up fails too. */
    static void passOn(@Nullable Throwable failure, Runnable cleanUp) {
        if (failure == null) {
            cleanUp.run();
            return;
        }
        try {
            cleanUp.run();
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
        }
        throw unchecked(failure);
    }

    /** The exception to throw for a failure. An error is thrown at once. */
    static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException e
                ? e
                : new CairnException("A rank's task threw " + failure, failure);
    }

    static RankFailureException ranksLost() {
        return new RankFailureException("The ranks cannot end together: one has failed or stopped answering, or a"
                + " transfer was cut short. See the other ranks' output, and abort the job instead of finalising it.");
    }
}
