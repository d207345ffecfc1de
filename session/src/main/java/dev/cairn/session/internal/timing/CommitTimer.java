package dev.cairn.session.internal.timing;

import dev.cairn.api.CairnException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells the scheduler of one commit: that it has started, and that it has failed or what it has cost. */
public final class CommitTimer {
    private final Scheduler scheduler;
    private final long start = System.nanoTime();
    private @Nullable Duration blocked;

    public CommitTimer(Scheduler scheduler) {
        this.scheduler = scheduler;

        scheduler.started();
    }

    public <T> T step(Supplier<T> work) {
        try {
            return work.get();
        } catch (CairnException e) {
            scheduler.failed();
            throw e;
        }
    }

    /** The application does not wait for the steps that follow. */
    public void unblock() {
        blocked = elapsed();
    }

    public <T> T lastStep(Supplier<T> work) {
        T result = step(work);
        scheduler.committed(blocked == null ? elapsed() : blocked, elapsed());
        return result;
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
