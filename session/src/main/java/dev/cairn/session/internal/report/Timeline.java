package dev.cairn.session.internal.report;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.io.IoEvent;
import java.time.Duration;
import java.time.Instant;

/** One rank's phases and operations in one call, for a trace. */
final class Timeline {
    /** Rank 0 holds the timelines of all ranks at once. */
    static final int MAX_SPANS = 100_000;

    /**
     * One bar of the trace.
     *
     * @param start nanoseconds since 1970, by the rank's own clock
     * @param file empty for a phase
     */
    record Span(String name, long start, long duration, String file, long offset, long length, boolean failed) {
        static Span decode(Decoder in) {
            return new Span(in.text(), in.signed(), in.number(), in.text(), in.number(), in.number(), in.flag());
        }
    }

    private final long epochOffset =
            Duration.between(Instant.EPOCH, Instant.now()).toNanos() - System.nanoTime();
    private final Encoder spans = new Encoder();
    private long count;

    void add(Phase phase, long start, long end) {
        add(phase.name(), start, end - start, "", 0, 0, false);
    }

    void add(IoEvent event) {
        add(
                event.operation(),
                event.startNanos(),
                event.durationNanos(),
                event.path().toString(),
                event.offset(),
                event.length(),
                event.failed());
    }

    private void add(String name, long start, long duration, String file, long offset, long length, boolean failed) {
        if (count++ < MAX_SPANS) {
            spans.text(name)
                    .signed(epochOffset + start)
                    .number(duration)
                    .text(file)
                    .number(offset)
                    .number(length)
                    .flag(failed);
        }
    }

    /** The number of spans that were left out, and then the others. */
    Encoder encode(Encoder out) {
        return out.number(Math.max(0, count - MAX_SPANS)).bytes(spans.view());
    }
}
