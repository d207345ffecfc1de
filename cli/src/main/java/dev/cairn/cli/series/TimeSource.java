package dev.cairn.cli.series;

import dev.cairn.api.CairnException;
import dev.cairn.api.CheckpointReader;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a checkpoint's time comes from: the attribute of a group, a tag, or else its sequence number. */
final class TimeSource {
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?");

    private static final List<String> USUAL_NAMES = List.of("time", "t", "step", "iteration");

    /** Stands for the sequence number, unless a tag has this key. */
    private static final String SEQUENCE = "sequence";

    private final @Nullable String path;

    TimeSource(@Nullable String path) {
        this.path = path;
    }

    /** The first attribute or tag with a usual name that rises from each checkpoint to the next, so that none is left out. */
    static TimeSource usualIn(List<Path> oldestFirst) {
        Map<TimeSource, Double> rising = null;
        for (Path file : oldestFirst) {
            try (CheckpointReader checkpoint = Cairn.open(file)) {
                if (checkpoint.isCheckpoint()) {
                    rising = rising == null ? candidatesIn(checkpoint) : rising;
                    rising.replaceAll((source, last) -> source.of(checkpoint).stream()
                            .filter(time -> time > last)
                            .findAny()
                            .orElse(Double.NaN));
                    rising.values().removeIf(time -> time.isNaN());
                }
            } catch (CairnException e) {
                // The survey tells of this file.
            }
        }
        return rising == null
                ? new TimeSource(null)
                : rising.keySet().stream().findFirst().orElse(new TimeSource(null));
    }

    private static Map<TimeSource, Double> candidatesIn(CheckpointReader checkpoint) {
        Map<TimeSource, Double> candidates = new LinkedHashMap<>();
        for (String name : USUAL_NAMES) {
            Stream.concat(checkpoint.groups().stream(), Stream.of("/"))
                    .filter(group -> checkpoint.attributes(group).containsKey(name))
                    .limit(USUAL_NAMES.size())
                    .forEach(group -> candidates.put(
                            new TimeSource(group.equals("/") ? name : group.substring(1) + "/" + name),
                            Double.NEGATIVE_INFINITY));
        }
        return candidates;
    }

    /** Empty unless it is a finite number. */
    OptionalDouble of(CheckpointReader checkpoint) {
        if (path == null
                || (path.equals(SEQUENCE) && !checkpoint.checkpoint().tags().containsKey(SEQUENCE))) {
            return OptionalDouble.of((double) checkpoint.checkpoint().sequence());
        }
        String absolute = path.startsWith("/") ? path : "/" + path;
        int slash = absolute.lastIndexOf('/');
        String group = absolute.substring(0, slash);
        Object value = checkpoint.groups().contains(group)
                ? checkpoint.attributes(group).get(absolute.substring(slash + 1))
                : checkpoint.checkpoint().tags().get(absolute.substring(1));
        // Through its text, the float 0.1 becomes the double 0.1.
        String text = value instanceof Number || value instanceof String ? value.toString() : "";
        double time = DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
        return Double.isFinite(time) ? OptionalDouble.of(time) : OptionalDouble.empty();
    }

    @Override
    public String toString() {
        return path == null ? "sequence number" : path;
    }
}
