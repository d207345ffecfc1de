package dev.cairn.session.internal.report;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Saves the timelines of all ranks in Chrome's trace format, with a track for each rank. */
final class TraceFile {
    private static final int FLUSH_CHARS = 1 << 20;

    private final OpenFile file;
    private final StringBuilder pending = new StringBuilder();
    private long written;

    private TraceFile(OpenFile file) {
        this.file = file;
    }

    /** Takes what {@link Timeline#encode} wrote on each rank, and how long each waited after that. It adds a number to a name that is taken. */
    static void save(Storage storage, Path directory, String name, List<Decoder> timelines, long[] lastWaits) {
        Io.createDirectories(storage, directory.toAbsolutePath(), parent -> {});
        Set<String> taken = new HashSet<>(Io.get("list", directory, () -> storage.list(directory)));
        String free = name + ".json";
        for (int number = 2; taken.contains(free); number++) {
            free = name + "-" + number + ".json";
        }
        try (OpenFile file = OpenFile.create(storage, directory.resolve(free))) {
            new TraceFile(file).write(timelines, lastWaits);
        }
    }

    private void write(List<Decoder> timelines, long[] lastWaits) {
        pending.append("{\"traceEvents\":[");
        Long origin = null;
        for (int rank = 0; rank < timelines.size(); rank++) {
            long omitted = timelines.get(rank).number();
            String track = "rank " + rank + (omitted == 0 ? "" : " (" + omitted + " later spans left out)");
            pending.append(rank == 0 ? "\n" : ",\n");
            pending.append("{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":" + (rank + 1)
                    + ",\"args\":{\"name\":\"" + track + "\"}}");
            for (Decoder in = new Decoder(timelines.get(rank).view()); in.hasMore(); ) {
                Timeline.Span span = Timeline.Span.decode(in);
                // Microseconds since 1970 are too long for a reader's doubles; a minute leaves room for early ranks.
                origin = origin != null ? origin : span.start() - TimeUnit.MINUTES.toNanos(1);
                append(rank, span, origin);
                if (!in.hasMore() && omitted == 0) {
                    long end = span.start() + span.duration();
                    append(rank, new Timeline.Span(Phase.WAIT.name(), end, lastWaits[rank], "", 0, 0, false), origin);
                }
                if (pending.length() >= FLUSH_CHARS) {
                    flush();
                }
            }
        }
        pending.append("\n]}\n");
        flush();
    }

    private void append(int rank, Timeline.Span span, long origin) {
        pending.append(",\n{\"ph\":\"X\",\"pid\":1,\"tid\":")
                .append(rank + 1)
                .append(",\"name\":\"")
                .append(span.name())
                .append("\",\"ts\":")
                .append(BigDecimal.valueOf(span.start() - origin, 3))
                .append(",\"dur\":")
                .append(BigDecimal.valueOf(span.duration(), 3));
        if (span.file().isEmpty()) {
            pending.append(",\"cat\":\"phase\"}");
            return;
        }
        pending.append(",\"cat\":\"io\",\"args\":{\"rank\":")
                .append(rank)
                .append(",\"offset\":")
                .append(span.offset())
                .append(",\"length\":")
                .append(span.length())
                .append(",\"failed\":")
                .append(span.failed())
                .append(",\"file\":\"");
        span.file()
                .chars()
                .forEach(c -> pending.append(
                        c < ' ' || c > '~' || c == '"' || c == '\\' ? String.format("\\u%04x", c) : (char) c));
        pending.append("\"}}");
    }

    private void flush() {
        file.write(StandardCharsets.US_ASCII.encode(pending.toString()), written);
        written += pending.length();
        pending.setLength(0);
    }
}
