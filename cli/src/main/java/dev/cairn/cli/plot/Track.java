package dev.cairn.cli.plot;

import dev.cairn.api.Phase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The spans of one rank. In a trace a wait lies within the phase that it interrupts, so it must be cut out of that. */
final class Track {
    private record Span(Phase phase, double start, double end) {}

    private final int rank;
    private final List<Span> work = new ArrayList<>();
    private final List<Span> waits = new ArrayList<>();

    Track(int rank) {
        this.rank = rank;
    }

    int rank() {
        return rank;
    }

    int size() {
        return work.size() + waits.size();
    }

    void add(Phase phase, double start, double duration) {
        (phase == Phase.WAIT ? waits : work).add(new Span(phase, start, start + duration));
    }

    /** Gives spans that do not overlap. */
    void give(Trace.Spans spans) {
        work.sort(Comparator.comparingDouble(Span::start));
        waits.sort(Comparator.comparingDouble(Span::start));
        waits.forEach(wait -> spans.accept(rank, Phase.WAIT, wait.start(), wait.end() - wait.start()));
        int next = 0;
        double from = Double.NEGATIVE_INFINITY;
        for (Span span : work) {
            from = Math.max(from, span.start());
            for (; next < waits.size() && waits.get(next).start() < span.end(); next++) {
                Span wait = waits.get(next);
                if (wait.start() > from) {
                    spans.accept(rank, span.phase(), from, wait.start() - from);
                }
                from = Math.max(from, wait.end());
            }
            if (from <= span.end()) {
                spans.accept(rank, span.phase(), from, span.end() - from);
            }
        }
    }
}
