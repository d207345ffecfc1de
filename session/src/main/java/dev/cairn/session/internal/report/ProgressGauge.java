package dev.cairn.session.internal.report;

import dev.cairn.api.Progress;
import java.util.function.Consumer;

/** Tells a listener how far this rank is, but not too often. */
public final class ProgressGauge {
    private static final long INTERVAL_NANOS = 100_000_000;

    private final Consumer<Progress> listener;
    private final Progress.Kind kind;
    private final int rank;
    private final long total;
    private long done;
    private long toldAt;

    public ProgressGauge(Consumer<Progress> listener, Progress.Kind kind, int rank, long total) {
        this.listener = listener;
        this.kind = kind;
        this.rank = rank;
        this.total = total;
        tell();
    }

    public void advance(long bytes) {
        done += bytes;
        if (bytes > 0 && (done == total || System.nanoTime() - toldAt >= INTERVAL_NANOS)) {
            tell();
        }
    }

    private void tell() {
        toldAt = System.nanoTime();
        listener.accept(new Progress(kind, rank, done, total));
    }
}
