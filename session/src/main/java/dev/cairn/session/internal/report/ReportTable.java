package dev.cairn.session.internal.report;

import dev.cairn.api.Phase;
import dev.cairn.api.RankReport;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Prints a report. The straggler is the rank that worked longest, which is the one that the others waited for. */
final class ReportTable {
    private static final int MAX_ROWS = 16;
    private static final double MIB = 1 << 20;

    private final Report report;
    private final List<RankReport> ranks;

    ReportTable(Report report) {
        this.report = report;
        ranks = List.copyOf(report.ranks());
    }

    String headline() {
        RankReport straggler = Collections.max(ranks, Comparator.comparing(ReportTable::working));
        Phase longest = Collections.max(
                Arrays.stream(Phase.values())
                        .filter(phase -> phase != Phase.WAIT)
                        .toList(),
                Comparator.comparing(straggler::time));
        Duration total = Collections.max(ranks.stream()
                .map(rank -> working(rank).plus(rank.time(Phase.WAIT)))
                .toList());
        return String.format(
                Locale.ROOT,
                "%s: %.1f MiB on %d rank%s in %.1f ms; the straggler is rank %d, which worked for %.1f ms, %.1f ms of it in %s",
                report.checkpoint().path(),
                ranks.stream().mapToLong(ReportTable::bytes).sum() / MIB,
                ranks.size(),
                ranks.size() == 1 ? "" : "s",
                millis(total),
                straggler.rank(),
                millis(working(straggler)),
                millis(straggler.time(longest)),
                longest);
    }

    String text() {
        StringBuilder text =
                new StringBuilder(headline()).append(String.format("%n%5s %10s %9s", "rank", "MiB", "I/O calls"));
        for (Phase phase : Phase.values()) {
            text.append(String.format(" %9s", phase));
        }
        text.append(" (ms)");
        ranks.stream()
                .sorted(Comparator.comparing(ReportTable::working).reversed())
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
            text.append(System.lineSeparator())
                    .append("and ")
                    .append(ranks.size() - MAX_ROWS)
                    .append(" ranks that worked less");
        }
        report.notes().forEach(note -> text.append(System.lineSeparator()).append(note));
        return text.toString();
    }

    private static long bytes(RankReport rank) {
        return Math.max(rank.bytesWritten(), rank.bytesRead());
    }

    private static Duration working(RankReport rank) {
        return Arrays.stream(Phase.values())
                .filter(phase -> phase != Phase.WAIT)
                .map(rank::time)
                .reduce(Duration.ZERO, Duration::plus);
    }

    private static double millis(Duration time) {
        return time.toNanos() / 1e6;
    }
}
