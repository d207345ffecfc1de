package dev.cairn.storage.internal.series;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One array over the checkpoints that have it. */
public final class History {
    private final String path;
    private final ElementType type;
    private final long[] shape;
    private final List<String> axes;
    private final OptionalInt componentAxis;
    private final String units;
    private final List<Frame> frames = new ArrayList<>();
    /** Each description that was seen, by the first checkpoint with it. Two may clash and yet both fit a third. */
    private final Map<Frame, History> variants = new LinkedHashMap<>();

    private @Nullable String change;

    public History(String path, CheckpointReader checkpoint) {
        this.path = path;
        this.type = Objects.requireNonNull(ElementType.of(checkpoint.elementType(path)));
        this.shape = checkpoint.shape(path);
        this.axes = checkpoint.axes(path);
        this.componentAxis = checkpoint.componentAxis(path);
        this.units = String.valueOf(checkpoint.attributes(path).getOrDefault("units", ""));
    }

    /** Adds a checkpoint, in which the array is as {@code seen} describes it. */
    public void add(Frame frame, History seen) {
        variants.forEach((first, variant) -> {
            String difference = variant.differenceFrom(seen);
            if (change == null && difference != null) {
                change = difference + " in checkpoints " + first.sequence() + " and " + frame.sequence();
            }
        });
        if (change == null
                && variants.values().stream()
                        .noneMatch(variant -> variant.axes.equals(seen.axes) && variant.units.equals(seen.units))) {
            variants.put(frame, seen);
        }
        frames.add(frame);
    }

    private @Nullable String differenceFrom(History other) {
        if (type != other.type) {
            return "its type is " + type + " and " + other.type;
        }
        if (!Arrays.equals(shape, other.shape)) {
            return "its shape is " + Arrays.toString(shape) + " and " + Arrays.toString(other.shape);
        }
        if (!componentAxis.equals(other.componentAxis) || !sameWhereGiven(axes, other.axes)) {
            return "its axes differ";
        }
        if (!sameWhereGiven(List.of(units), List.of(other.units))) {
            return "its units are " + Names.quote(units) + " and " + Names.quote(other.units);
        }
        return null;
    }

    /** A program that starts or stops giving a name has not changed its array. */
    private static boolean sameWhereGiven(List<String> these, List<String> those) {
        return IntStream.range(0, these.size())
                .allMatch(i -> these.get(i).isEmpty()
                        || those.get(i).isEmpty()
                        || these.get(i).equals(those.get(i)));
    }

    /** Why the checkpoints do not fit one dataset, if they do not. */
    public Optional<String> change() {
        return Optional.ofNullable(change);
    }

    public String path() {
        return path;
    }

    ElementType type() {
        return type;
    }

    long[] shape() {
        return shape.clone();
    }

    List<String> axes() {
        return axes;
    }

    String units() {
        return units;
    }

    List<Frame> frames() {
        return frames;
    }
}
