package dev.cairn.cli.plot;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.cairn.api.Phase;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Streams the phases out of a file in Chrome's trace format, in which thread {@code n + 1} is rank {@code n}. */
record Trace(Path file) {
    private static final String HDF5_SIGNATURE = "\211HDF\r\n\032\n";
    private static final int MOST_RANKS = 1 << 22;
    private static final int MOST_SPANS = 1_000_000;
    private static final double MOST_MICROS = 1e18;
    private static final Map<String, Phase> PHASES =
            Arrays.stream(Phase.values()).collect(Collectors.toMap(Phase::name, phase -> phase));

    interface Spans {
        void accept(int rank, Phase phase, double startMicros, double micros);
    }

    /** Whether a file begins as JSON does, in any encoding, with or without a byte order mark, and is not HDF5. */
    static boolean looksLikeJson(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            String start = new String(in.readNBytes(256), StandardCharsets.ISO_8859_1);
            return start.matches("(?s)[\\s\\x00\\xEF\\xBB\\xBF\\xFE\\xFF]*[{\\[].*") && !hasUserBlock(file);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    /** HDF5 may start at 512 bytes or any higher power of two, after whatever its user put first. */
    private static boolean hasUserBlock(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            for (long at = 512; at > 0 && at < channel.size(); at *= 2) {
                byte[] found = Channels.newInputStream(channel.position(at)).readNBytes(HDF5_SIGNATURE.length());
                if (new String(found, StandardCharsets.ISO_8859_1).equals(HDF5_SIGNATURE)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Gives spans that do not overlap, and at least one. Returns false if the trace says that it left some out. */
    boolean read(Spans spans) {
        try (InputStream in = Files.newInputStream(file);
                JsonParser json = new JsonFactory().createParser(in)) {
            findEvents(json);
            boolean complete = true;
            Track track = new Track(-1);
            BitSet seen = new BitSet();
            while (json.nextToken() == JsonToken.START_OBJECT) {
                Event event = new Event(json);
                complete &= !event.tellsOfGaps;
                Phase phase = PHASES.get(event.name);
                if (phase != null && event.category.equals("phase")) {
                    if (!event.isSound()) {
                        throw noTrace("a span" + near(json.currentLocation()) + " lacks a sound tid, ts or dur");
                    }
                    int rank = (int) event.thread - 1;
                    if (rank != track.rank()) {
                        if (seen.get(rank)) {
                            throw noTrace("the spans of rank " + rank + " do not follow each other");
                        }
                        seen.set(rank);
                        track.give(spans);
                        track = new Track(rank);
                    }
                    if (track.size() == MOST_SPANS) {
                        throw noTrace("rank " + rank + " has more than " + MOST_SPANS + " spans");
                    }
                    track.add(phase, event.start, event.duration);
                }
            }
            track.give(spans);
            boolean any = !seen.isEmpty();
            if (!any || json.currentToken() != JsonToken.END_ARRAY) {
                throw noTrace(any ? "an event" + near(json.currentLocation()) + " is no object" : "it has no phases");
            }
            return complete;
        } catch (JsonProcessingException e) {
            throw noTrace("its JSON is broken or cut short" + near(e.getLocation()));
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    /** The format allows a bare list of events, too. */
    private void findEvents(JsonParser json) throws IOException {
        if (json.nextToken() == JsonToken.START_ARRAY) {
            return;
        }
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            if (json.nextToken() == JsonToken.START_ARRAY && name.equals("traceEvents")) {
                return;
            }
            json.skipChildren();
        }
        throw noTrace("it has no list of traceEvents");
    }

    private static String near(@Nullable JsonLocation place) {
        return place == null ? "" : " at line " + place.getLineNr();
    }

    private CommandFailure noTrace(String reason) {
        return new CommandFailure(file + " is not a trace of Cairn's: " + reason
                + ". Name a file that Cairn.builder().trace(directory) saved");
    }

    private static CommandFailure unreadable(Path file, IOException cause) {
        return new CommandFailure("Cannot read " + file + ": " + Text.reason(cause), cause);
    }

    private static final class Event {
        private String name = "";
        private String category = "";
        private double thread = Double.NaN;
        private double start = Double.NaN;
        private double duration = Double.NaN;
        private boolean tellsOfGaps;

        Event(JsonParser json) throws IOException {
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                JsonToken value = json.nextToken();
                switch (field) {
                    case "name" -> name = json.getText();
                    case "cat" -> category = json.getText();
                    case "tid" -> thread = json.getValueAsDouble(Double.NaN);
                    case "ts" -> start = json.getValueAsDouble(Double.NaN);
                    case "dur" -> duration = json.getValueAsDouble(Double.NaN);
                    case "args" -> tellsOfGaps = value == JsonToken.START_OBJECT && namesGaps(json);
                    default -> {}
                }
                json.skipChildren();
            }
        }

        private static boolean namesGaps(JsonParser json) throws IOException {
            boolean gaps = false;
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                gaps |= field.equals("name") && json.getText().endsWith("spans left out)");
                json.skipChildren();
            }
            return gaps;
        }

        boolean isSound() {
            return thread >= 1
                    && thread <= MOST_RANKS
                    && Math.abs(start) < MOST_MICROS
                    && duration >= 0
                    && duration < MOST_MICROS;
        }
    }
}
