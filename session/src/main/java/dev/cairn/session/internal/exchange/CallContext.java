package dev.cairn.session.internal.exchange;

import dev.cairn.api.Progress;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.report.Meter;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What one rank of a session works with, for as long as the session lasts. */
public record CallContext(
        Channel channel,
        Collectives collectives,
        SlabPool pool,
        Meter meter,
        Threads threads,
        Consumer<Progress> progress) {
    private static final long PROGRESS_NANOS = 100_000_000;

    public static CallContext of(
            Channel channel,
            SlabPool pool,
            Threads threads,
            @Nullable Path traceDirectory,
            Consumer<Progress> progress) {
        Meter meter = new Meter(channel.environment(), channel.traffic(), traceDirectory);
        return new CallContext(channel, new Collectives(channel), pool, meter, threads, progress);
    }

    public Environment environment() {
        return channel.environment();
    }

    public int rank() {
        return channel.rank();
    }

    /** The same, but for who hears of progress. */
    public CallContext telling(Consumer<Progress> listener) {
        return new CallContext(channel, collectives, pool, meter, threads, listener);
    }

    /** Starts to report progress through this many bytes, but not too often. The result counts the bytes that are done. */
    public LongConsumer gauge(Progress.Kind kind, long total) {
        progress.accept(new Progress(kind, rank(), 0, total));
        return new LongConsumer() {
            private long done;
            private long toldAt = environment().nanoTime();

            @Override
            public void accept(long bytes) {
                done += bytes;
                if (bytes > 0 && (done == total || environment().nanoTime() - toldAt >= PROGRESS_NANOS)) {
                    toldAt = environment().nanoTime();
                    progress.accept(new Progress(kind, rank(), done, total));
                }
            }
        };
    }
}
