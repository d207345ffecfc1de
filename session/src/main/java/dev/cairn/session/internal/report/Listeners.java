package dev.cairn.session.internal.report;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitListener;
import dev.cairn.api.Progress;
import dev.cairn.api.ProgressListener;
import dev.cairn.api.RestartListener;
import dev.cairn.api.WarningListener;
import dev.cairn.api.internal.RankNames;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Tells the log and the application what happened. Nothing that a listener throws changes an outcome.
 *
 * @param timeout that of the sessions, within which a slow listener must be named
 * @param told the subjects that get one warning only, and have had it
 */
public record Listeners(
        List<CommitListener> commits,
        List<RestartListener> restarts,
        List<ProgressListener> progress,
        List<WarningListener> warnings,
        Duration timeout,
        Set<String> told) {
    private static final long SLOW_MILLIS = 5_000;

    public void committed(int rank, Report report) {
        if (rank == 0) {
            Log.info(() -> "Committed " + report.headline());
        }
        tell(rank, commits, listener -> listener.committed(rank, report));
    }

    public void publishing(UUID id) {
        tell(
                0,
                commits.stream().filter(CommitListener.Early.class::isInstance).toList(),
                listener -> ((CommitListener.Early) listener).publishing(id));
    }

    public void commitFailed(int rank, CairnException failure) {
        tell(rank, commits, listener -> listener.commitFailed(rank, failure));
    }

    public void failedInBackground(int rank, CairnException failure) {
        if (rank == 0) {
            warn(0, String.valueOf(failure.getMessage()));
        }
        commitFailed(rank, failure);
    }

    public void restored(int rank, Report report) {
        if (rank == 0) {
            Log.info(() -> "Loaded " + report.headline());
        }
        tell(rank, restarts, listener -> listener.restored(rank, report));
    }

    public void loadFailed(int rank, CairnException failure) {
        tell(rank, restarts, listener -> listener.loadFailed(rank, failure));
    }

    public void progressed(Progress event) {
        tell(event.rank(), progress, listener -> listener.progressed(event));
    }

    public void warnOnce(int rank, String subject, String message) {
        if (told.add(subject)) {
            warn(rank, message);
        }
    }

    public void warn(int rank, String message) {
        Log.warn(message);
        tell(rank, warnings, listener -> listener.warned(rank, message), Log::warn);
    }

    /** Runs the application's code, and warns if it is slow. */
    public void watch(int rank, String what, Runnable code) {
        watch(rank, what, code, message -> warn(rank, message));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The warning is all that the stage is for.
    private void watch(int rank, String what, Runnable code, Consumer<String> complaint) {
        long millis = Math.min(SLOW_MILLIS, TimeUnit.MILLISECONDS.convert(timeout) / 4);
        CompletableFuture<Boolean> returned = new CompletableFuture<>();
        returned.orTimeout(millis, TimeUnit.MILLISECONDS).exceptionallyAsync(late -> {
            if (told.add(what)) {
                complaint.accept(what + " has been running for " + millis + " ms on " + RankNames.here(rank)
                        + ", and the session waits for it. Hand slow work to a thread of its own");
            }
            return false;
        });
        try {
            code.run();
        } finally {
            returned.complete(true);
        }
    }

    private <T> void tell(int rank, List<T> listeners, Consumer<T> event) {
        tell(rank, listeners, event, message -> warn(rank, message));
    }

    private <T> void tell(int rank, List<T> listeners, Consumer<T> event, Consumer<String> complaint) {
        for (T listener : listeners) {
            String name = "The listener " + listener.getClass().getName();
            try {
                watch(rank, name, () -> event.accept(listener), complaint);
            } catch (RuntimeException | Error e) {
                complaint.accept(name + " threw " + e);
            }
        }
    }
}
