package dev.cairn.session.internal.background;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitReport;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.RankNames;
import dev.cairn.session.internal.report.Report;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One commit on its own thread, and what became of it. */
final class Flight {
    private final AtomicBoolean seen = new AtomicBoolean();
    private final CompletableFuture<Boolean> decided = new CompletableFuture<>();
    private final CompletableFuture<Boolean> announced = new CompletableFuture<>();
    private final CompletableFuture<CommitReport> future;
    private volatile @Nullable CairnException failure;
    private volatile boolean failureShared;

    Flight() {
        future = new WatchedFuture<>(seen, thrown -> thrown.equals(failure));
    }

    CompletableFuture<CommitReport> future() {
        return future;
    }

    /** Commits, tells the listeners, and then runs the stages of the future. */
    void run(int rank, Supplier<Report> commit, Announcer announcer) {
        try {
            Report report = attempt(rank, commit);
            CairnException thrown = failure;
            if (thrown == null) {
                announcer.committed(rank, Objects.requireNonNull(report));
            } else {
                announcer.failedInBackground(rank, thrown);
            }
            announcer.watch(rank, "A stage of the future of commitAsync()", () -> {
                if (thrown == null) {
                    future.complete(report);
                } else {
                    future.completeExceptionally(thrown);
                }
            });
        } finally {
            announced.complete(true);
        }
    }

    private @Nullable Report attempt(int rank, Supplier<Report> commit) {
        try {
            return commit.get();
        } catch (RuntimeException | Error e) {
            failureShared = e instanceof CairnException;
            failure = e instanceof CairnException known
                    ? known
                    : new CairnException("On " + RankNames.here(rank) + ", commitAsync() failed with " + e, e);
            return null;
        } finally {
            decided.complete(true);
        }
    }

    /** Waits for the commit, which the timeout bounds, and so long for its listeners and stages. Tells whether those have run. */
    boolean await(Environment environment, Duration patience) {
        environment.await(decided, Long.MAX_VALUE);
        if (!environment.await(announced, TimeUnit.NANOSECONDS.convert(patience))) {
            announced.complete(false);
        }
        return announced.join();
    }

    /** After {@link #await}. */
    @Nullable
    CairnException failure() {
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
