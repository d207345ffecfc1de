package dev.cairn.session.internal.background;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitReport;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One commit on its own thread, and what became of it. */
final class Flight {
    private final AtomicBoolean seen = new AtomicBoolean();
    private final CompletableFuture<Boolean> landed = new CompletableFuture<>();
    private final CompletableFuture<CommitReport> future;
    private final Thread thread;
    private volatile @Nullable CairnException failure;
    private volatile boolean failureShared;

    /** Must be made on the rank's own thread, by which MPJ Express knows the rank of the new one. */
    Flight(int rank, Supplier<CommitReport> commit) {
        future = new WatchedFuture<>(seen, thrown -> thrown.equals(failure));
        thread = new Thread(() -> run(rank, commit), "cairn-commit-" + rank);
        // The JVM does not end in the middle of a checkpoint.
        thread.setDaemon(false);
    }

    CompletableFuture<CommitReport> start() {
        thread.start();
        return future;
    }

    private void run(int rank, Supplier<CommitReport> commit) {
        try {
            future.complete(commit.get());
        } catch (RuntimeException | Error e) {
            CairnException thrown = e instanceof CairnException known
                    ? known
                    : new CairnException("On rank " + rank + ", commitAsync() failed with " + e, e);
            failureShared = e instanceof CairnException;
            failure = thrown;
            future.completeExceptionally(thrown);
        } finally {
            landed.complete(true);
        }
    }

    boolean isThisThread() {
        return thread.equals(Thread.currentThread());
    }

    /** Waits for the end, which the timeout bounds, and returns the failure if there was one. */
    @Nullable
    CairnException await() {
        landed.join();
        return failure;
    }

    /** False for what struck this rank after the verdict, of which the others know nothing. */
    boolean isFailureShared() {
        return failureShared;
    }

    boolean isFailureSeen() {
        return seen.get();
    }
}
