package dev.cairn.api.internal;

import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The clock, the random ids and the threads of a rank. A simulation hands in its own, so that one seed decides them all. */
public interface Environment {
    Environment REAL = new Environment() {};

    default long nanoTime() {
        return System.nanoTime();
    }

    default Instant now() {
        return Instant.now();
    }

    default UUID newId() {
        return UUID.randomUUID();
    }

    /** Runs a task on a new thread. MPJ Express knows that thread's rank by the thread that made it. */
    default void start(String name, boolean daemon, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(daemon);
        thread.start();
    }

    /** Waits at most so long for a task to end in any way, and tells whether it has. An interrupt stays pending. */
    default boolean await(CompletableFuture<?> task, long nanos) {
        return Interrupts.outlast(() -> {
            try {
                task.get(nanos, TimeUnit.NANOSECONDS);
                return true;
            } catch (ExecutionException | TimeoutException e) {
                return task.isDone();
            }
        });
    }
}
