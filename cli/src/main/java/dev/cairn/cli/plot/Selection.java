package dev.cairn.cli.plot;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Limits;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that choose a slice. */
@Command
final class Selection {
    private static final Pattern PLACE = Pattern.compile("(.+)=(?:(-?[0-9]{1,18})|(-?[0-9]{1,18})?:(-?[0-9]{1,18})?)");

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command = CommandSpec.create();

    @Option(
            names = "--at",
            split = ",",
            paramLabel = "AXIS=INDEX",
            description = "Cut an axis at an index, or narrow it with AXIS=FROM:TO (TO is excluded). AXIS is a name or"
                    + " a number from 0. A negative index counts from the end.")
    private List<String> places = new ArrayList<>();

    @Option(
            names = "-x",
            paramLabel = "AXIS",
            description = "The axis, or the column of a table, that runs to the right.")
    @Nullable
    String across;

    @Option(names = "-y", paramLabel = "AXIS", description = "The axis or the column that runs upwards.")
    @Nullable
    String up;

    @Option(names = "--component", paramLabel = "N", description = "The component of a vector field (0).")
    private @Nullable Long component;

    Slice of(CheckpointReader reader, String array) {
        long[] shape = reader.shape(array);
        if (shape.length == 0 || Arrays.stream(shape).anyMatch(length -> length == 0)) {
            throw new CommandFailure(array + " has nothing to draw: its shape is " + Text.shape(shape));
        }
        if (shape.length > Limits.AXES) {
            throw new CommandFailure(array + " has " + shape.length + " axes, and plot takes at most " + Limits.AXES);
        }
        return new Choice(
                        array,
                        shape,
                        reader.axes(array),
                        reader.componentAxis(array).orElse(Slice.NONE))
                .slice();
    }

    private ParameterException misuse(String message) {
        return new ParameterException(command.commandLine(), message);
    }

    /** These options, applied to one array. */
    private final class Choice {
        private final String array;
        private final long[] shape;
        private final List<String> names;
        private final int componentAxis;
        private final long[] offset;
        private final long[] size;
        private final BitSet cut = new BitSet();
        private final BitSet narrowed = new BitSet();

        Choice(String array, long[] shape, List<String> names, int componentAxis) {
            this.array = array;
            this.shape = shape;
            this.names = names;
            this.componentAxis = componentAxis;
            offset = new long[shape.length];
            size = shape.clone();
        }

        Slice slice() {
            places.forEach(this::place);
            if (component != null) {
                if (componentAxis == Slice.NONE) {
                    throw misuse(array + " has no component axis; use --at with one of its axes: " + axes());
                }
                place(componentAxis + "=" + component);
            }
            int x = across == null ? Slice.NONE : shown(across);
            int y = up == null ? Slice.NONE : shown(up);
            if (x == y && x != Slice.NONE) {
                throw misuse("-x and -y name the same axis");
            }
            x = x != Slice.NONE ? x : pick(y, true);
            if (x == Slice.NONE) {
                throw misuse("No axis of " + array + " is left to run to the right; its axes are " + axes());
            }
            y = y != Slice.NONE ? y : pick(x, false);
            if (across == null && up == null && y > x) {
                int first = x;
                x = y;
                y = first;
            }
            for (int axis = 0; axis < shape.length; axis++) {
                if (axis != x && axis != y) {
                    offset[axis] += axis == componentAxis ? 0 : size[axis] / 2;
                    size[axis] = 1;
                }
            }
            return new Slice(array, names, shape, offset, size, componentAxis, x, y);
        }

        /** The last free axis. One that was narrowed goes first, and one of a single cell only if it must. */
        private int pick(int taken, boolean must) {
            return IntStream.range(0, shape.length)
                    .filter(axis -> axis != taken && !cut.get(axis) && (axis != componentAxis || narrowed.get(axis)))
                    .filter(axis -> must || size[axis] > 1)
                    .boxed()
                    .max(Comparator.<Integer, Boolean>comparing(axis -> size[axis] > 1)
                            .thenComparing(axis -> narrowed.get(axis))
                            .thenComparing(Comparator.naturalOrder()))
                    .orElse(Slice.NONE);
        }

        private void place(String text) {
            Matcher parts = PLACE.matcher(text);
            if (!parts.matches()) {
                throw misuse("'" + text + "' is not AXIS=INDEX or AXIS=FROM:TO, in whole numbers");
            }
            int axis = axis(parts.group(1));
            if (cut.get(axis) || narrowed.get(axis)) {
                throw misuse("Axis " + parts.group(1) + " is given twice");
            }
            boolean single = parts.group(2) != null;
            long from = index(parts.group(single ? 2 : 3), 0, axis);
            long to = single ? from + 1 : index(parts.group(4), shape[axis], axis);
            if (from < 0 || from >= to || to > shape[axis]) {
                throw misuse("'" + text + "' " + (from >= to && from < shape[axis] ? "is empty" : "is out of range")
                        + ": that axis of " + array + " has the indices 0 to " + (shape[axis] - 1));
            }
            offset[axis] = from;
            size[axis] = to - from;
            (single ? cut : narrowed).set(axis);
        }

        private long index(@Nullable String text, long otherwise, int axis) {
            long index = text == null ? otherwise : Long.parseLong(text);
            return index < 0 ? index + shape[axis] : index;
        }

        private int shown(String name) {
            int axis = axis(name);
            if (cut.get(axis)) {
                throw misuse("Axis " + name + " cannot be both cut at one index and shown");
            }
            return axis;
        }

        private int axis(String name) {
            int axis = name.matches("[0-9]") ? Integer.parseInt(name) : name.isEmpty() ? -1 : names.indexOf(name);
            if (axis < 0 || axis >= shape.length) {
                throw misuse(array + " has no axis '" + name + "'; its axes are " + axes());
            }
            return axis;
        }

        private String axes() {
            return IntStream.range(0, shape.length)
                    .mapToObj(axis -> axis + (names.get(axis).isEmpty() ? "" : " (" + names.get(axis) + ")"))
                    .collect(Collectors.joining(", "));
        }
    }
}
