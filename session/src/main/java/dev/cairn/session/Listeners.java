package dev.cairn.session;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitListener;
import dev.cairn.api.Progress;
import dev.cairn.api.ProgressListener;
import dev.cairn.api.RestartListener;
import dev.cairn.api.WarningListener;
import dev.cairn.session.internal.report.Report;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** Tells the log and the application what happened. Nothing that a listener throws changes an outcome. */
record Listeners(
        List<CommitListener> commits,
        List<RestartListener> restarts,
        List<ProgressListener> progress,
        List<WarningListener> warnings) {
    private static final Logger LOG = LoggerFactory.getLogger("dev.cairn");

    void committed(int rank, Report report) {
        if (rank == 0 && LOG.isInfoEnabled()) {
            LOG.info("Committed {}", report.headline());
        }
        tell(commits, listener -> listener.committed(rank, report), message -> warn(rank, message));
    }

    void commitFailed(int rank, CairnException failure) {
        tell(commits, listener -> listener.commitFailed(rank, failure), message -> warn(rank, message));
    }

    void restored(int rank, Report report) {
        if (rank == 0 && LOG.isInfoEnabled()) {
            LOG.info("Loaded {}", report.headline());
        }
        tell(restarts, listener -> listener.restored(rank, report), message -> warn(rank, message));
    }

    void loadFailed(int rank, CairnException failure) {
        tell(restarts, listener -> listener.loadFailed(rank, failure), message -> warn(rank, message));
    }

    void progressed(Progress event) {
        tell(progress, listener -> listener.progressed(event), message -> warn(event.rank(), message));
    }

    void warn(int rank, String message) {
        log(message);
        tell(warnings, listener -> listener.warned(rank, message), Listeners::log);
    }

    /** A fallback or a missing rank must not go unseen because the application has no logging set up. */
    private static void log(String warning) {
        if (LOG instanceof NOPLogger) {
            System.err.println("Cairn: " + warning);
        }
        LOG.warn("{}", warning);
    }

    private static <T> void tell(List<T> listeners, Consumer<T> event, Consumer<String> complaint) {
        for (T listener : listeners) {
            try {
                event.accept(listener);
            } catch (RuntimeException | Error e) {
                complaint.accept("The listener " + listener.getClass().getName() + " threw " + e);
            }
        }
    }
}
