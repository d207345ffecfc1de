package dev.cairn.cli.series;

import dev.cairn.api.CheckpointReader;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a checkpoint's time comes from: the attribute of a group, a tag, or else its sequence number. */
final class TimeSource {
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?");

    private final @Nullable String path;

    TimeSource(@Nullable String path) {
        this.path = path;
    }

    /** Empty unless it is a finite number. */
    OptionalDouble of(CheckpointReader checkpoint) {
        if (path == null) {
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
