package dev.cairn.session.internal.exchange;

import dev.cairn.api.Progress;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.report.Meter;
import dev.cairn.session.internal.report.ProgressGauge;
import dev.cairn.storage.internal.store.CellSource;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one rank of a session works with, for as long as the session lasts. */
public record Peers(Channel channel, Collectives collectives, SlabPool pool, Meter meter, Consumer<Progress> progress) {
    public static Peers of(Channel channel, SlabPool pool, @Nullable Path traceDirectory, Consumer<Progress> progress) {
        return new Peers(
                channel,
                new Collectives(channel),
                pool,
                new Meter(channel.environment(), channel.traffic(), traceDirectory),
                progress);
    }

    public Environment environment() {
        return channel.environment();
    }

    public int rank() {
        return channel.rank();
    }

    public int size() {
        return channel.size();
    }

    /** What a source needs to read for this rank. */
    public CellSource.Context forReading() {
        return new CellSource.Context(pool, meter::enter, total -> gauge(Progress.Kind.LOAD, total)::advance);
    }

    /** Starts to report progress through this many bytes. */
    public ProgressGauge gauge(Progress.Kind kind, long totalBytes) {
        return new ProgressGauge(progress, kind, rank(), totalBytes);
    }
}
