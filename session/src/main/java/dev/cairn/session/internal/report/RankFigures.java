package dev.cairn.session.internal.report;

import dev.cairn.api.Phase;
import dev.cairn.api.RankReport;
import dev.cairn.api.internal.Decoder;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** One rank's part of a report. */
record RankFigures(
        int rank,
        long bytesWritten,
        long bytesRead,
        long ioCalls,
        long cellBytesSent,
        long bytesReceived,
        long messagesSent,
        Map<Phase, Duration> times)
        implements RankReport {
    /** Reads what {@link Meter#conclude} gives for one rank. */
    static RankFigures decode(int rank, Decoder figures) {
        Duration lastWait = Duration.ofNanos(figures.number());
        Decoder in = new Decoder(figures.view());
        long[] counters = in.numbers();
        long[] nanos = in.numbers();
        Map<Phase, Duration> times = new EnumMap<>(Phase.class);
        for (Phase phase : Phase.values()) {
            times.put(phase, Duration.ofNanos(nanos[times.size()]));
        }
        times.merge(Phase.WAIT, lastWait, Duration::plus);
        return new RankFigures(
                rank, counters[0], counters[1], counters[2], counters[3], counters[4], counters[5], times);
    }

    @Override
    public Duration time(Phase phase) {
        return times.getOrDefault(phase, Duration.ZERO);
    }
}
