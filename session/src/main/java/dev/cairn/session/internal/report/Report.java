package dev.cairn.session.internal.report;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitReport;
import dev.cairn.api.LoadReport;
import dev.cairn.api.Phase;
import dev.cairn.api.RankReport;
import dev.cairn.api.internal.Decoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.AbstractList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * The report of a commit or a load. A rank's figures are decoded when they are asked for, as most never are. The
 * straggler is the rank that worked longest, which is the one that the others waited for.
 */
public record Report(Checkpoint checkpoint, List<RankReport> ranks, List<String> notes)
        implements CommitReport, LoadReport {
    private static final int MAX_ROWS = 16;
    private static final double MIB = 1 << 20;
    private static final List<Phase> WORK = List.copyOf(EnumSet.complementOf(EnumSet.of(Phase.WAIT)));

    /** Takes what {@link Meter#conclude} gave. */
    public static Report of(Checkpoint checkpoint, ByteBuffer figures, List<String> notes) {

        Decoder in = new Decoder(figures);
        ByteBuffer starts = in.view().slice();
        ByteBuffer all = in.view().slice();
        List<RankReport> ranks = new AbstractList<>() {
            @Override
            public RankReport get(int rank) {
                int start = starts.getInt(Objects.checkIndex(rank, size()) * Integer.BYTES);
                return RankFigures.decode(rank, new Decoder(all.slice(start, all.limit() - start)));
            }

            @Override
            public int size() {
                return starts.limit() / Integer.BYTES;
            }
        };
        return new Report(checkpoint, ranks, List.copyOf(notes));
    }

    /** One line, for the log. */
    String headline() {
        List<RankReport> decoded = List.copyOf(ranks);
        long reused = decoded.stream().mapToLong(RankReport::bytesReused).sum();
        RankReport straggler = Collections.max(decoded, Comparator.comparing(Report::working));
        Phase longest = Collections.max(WORK, Comparator.comparing(straggler::time));
        Duration total = Collections.max(decoded.stream()
                .map(rank -> working(rank).plus(rank.time(Phase.WAIT)))
                .toList());
        return String.format(
                Locale.ROOT,
                "%s: %.1f MiB%s on %d rank%s in %.1f ms; the straggler is rank %d, which worked for %.1f ms, %.1f ms of it in %s",
                CheckpointInfo.addressOf(checkpoint),
                decoded.stream().mapToLong(Report::bytes).sum() / MIB,
                reused == 0 ? "" : String.format(Locale.ROOT, " written and %.1f MiB reused", reused / MIB),
                ranks.size(),
                ranks.size() == 1 ? "" : "s",
                millis(total),
                straggler.rank(),
                millis(working(straggler)),
                millis(straggler.time(longest)),
                longest);
    }

    @Override
    public String toString() {
        StringBuilder text =
                new StringBuilder(headline()).append(String.format("%n%5s %10s %9s", "rank", "MiB", "I/O calls"));
        for (Phase phase : Phase.values()) {
            text.append(String.format(" %9s", phase));
        }
        text.append(" (ms)");
        ranks.stream()
                .sorted(Comparator.comparing(Report::working).reversed())
                .limit(MAX_ROWS)
                .sorted(Comparator.comparingInt(RankReport::rank))
                .forEach(rank -> {
                    text.append(String.format(
                            Locale.ROOT, "%n%5d %10.1f %9d", rank.rank(), bytes(rank) / MIB, rank.ioCalls()));
                    for (Phase phase : Phase.values()) {
                        text.append(String.format(Locale.ROOT, " %9.1f", millis(rank.time(phase))));
                    }
                });
        if (ranks.size() > MAX_ROWS) {
            text.append(System.lineSeparator() + "and " + (ranks.size() - MAX_ROWS) + " ranks that worked less");
        }
        notes.forEach(note -> text.append(System.lineSeparator()).append(note));
        return text.toString();
    }

    private static long bytes(RankReport rank) {
        return Math.max(rank.bytesWritten(), rank.bytesRead());
    }

    private static Duration working(RankReport rank) {
        return WORK.stream().map(rank::time).reduce(Duration.ZERO, Duration::plus);
    }

    private static double millis(Duration time) {
        return time.toNanos() / 1e6;
    }

    /** One rank's part of a report. */
    private record RankFigures(
            int rank,
            long bytesWritten,
            long bytesRead,
            long ioCalls,
            long cellBytesSent,
            long bytesReceived,
            long messagesSent,
            long bytesReused,
            Map<Phase, Duration> times)
            implements RankReport {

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
                    rank,
                    counters[0],
                    counters[1],
                    counters[2],
                    counters[3],
                    counters[4],
                    counters[5],
                    counters[6],
                    times);
        }

        @Override
        public Duration time(Phase phase) {
            return times.getOrDefault(phase, Duration.ZERO);
        }
    }
}
