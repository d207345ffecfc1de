package dev.cairn.session;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitReport;
import dev.cairn.session.internal.background.Background;
import dev.cairn.session.internal.commit.Committer;
import dev.cairn.session.internal.exchange.Supervision;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.timing.Scheduler;
import dev.cairn.session.internal.transaction.Contents;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The two ways to commit, once all ranks have passed the gate. Each returns what is left to do after the transaction has
 * ended: a listener may begin the next one, and ending one uses the storage, which a background commit then has alone.
 */
record Commits(
        Workplace place,
        Committer committer,
        DirectoryProbe probe,
        Background background,
        Supervision supervision,

        Scheduler scheduler,
        Listeners listeners) {
    static final String CALL = "commit()";

    Supplier<CommitReport> now(Supplier<Contents> source) {
        long start = started();
        return finish(start, () -> write(place, CALL, source));
    }

    Supplier<CompletableFuture<CommitReport>> behind(Supplier<Contents> source) {
        long start = started();
        supervision.handTo(background.place().peers());
        Background.Frozen frozen = attempt(() -> background.freeze(source));

        Supplier<Report> write = () -> write(background.place(), Background.CALL, frozen::contents);
        if (!frozen.everywhere()) {
            Supplier<CommitReport> rest = finish(start, write);
            return () -> CompletableFuture.completedFuture(rest.get());
        }
        Duration blocked = since(start);
        return () -> background.launch(
                () -> {
                    Report report = attempt(write);
                    scheduler.committed(blocked, since(start));
                    return report;
                },
                listeners);
    }

    private Report write(Workplace where, String call, Supplier<Contents> source) {
        probe.beforeCommit(where.peers(), call);
        return committer.commit(where, call, source);
    }

    private long started() {
        scheduler.started();
        return place.peers().environment().nanoTime();
    }

    private Supplier<CommitReport> finish(long start, Supplier<Report> write) {
        Report report = attempt(write);
        scheduler.committed(since(start), since(start));
        return () -> announce(report);
    }

    private <T> T attempt(Supplier<T> step) {
        try {
            return step.get();
        } catch (CairnException e) {
            scheduler.failed();
            throw e;
        }
    }

    private CommitReport announce(Report report) {
        listeners.committed(rank(), report);
        return report;
    }

    private Duration since(long start) {
        return Duration.ofNanos(place.peers().environment().nanoTime() - start);
    }

    private int rank() {
        return place.peers().rank();
    }
}
