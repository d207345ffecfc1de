package dev.cairn.storage.internal.series;

import dev.cairn.api.CellType;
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
    /** The array as one checkpoint describes it. */
    record Form(ElementType type, long[] shape, List<String> axes, OptionalInt componentAxis, String units) {
        private @Nullable String differenceFrom(Form other) {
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
    }

    private final String path;
    final Form form;
    final List<Frame> frames = new ArrayList<>();
    /** Each description that was seen, by the first checkpoint with it. Two may clash and yet both fit a third. */
    private final Map<Frame, Form> variants = new LinkedHashMap<>();

    private @Nullable String change;

    public History(String path, CheckpointReader checkpoint) {
        this.path = path;
        this.form = new Form(
                Objects.requireNonNull(ElementType.of(checkpoint.elementType(path))),
                checkpoint.shape(path),
                checkpoint.axes(path),
                checkpoint.componentAxis(path),
                String.valueOf(checkpoint.attributes(path).getOrDefault("units", "")));
        CellType cells = checkpoint.cellType(path);
        change = cells == CellType.COMPLEX || cells == CellType.TEXT ? "it holds text or complex numbers" : null;
    }

    /** Adds a checkpoint, in which the array is as {@code seen} describes it. */
    public void add(Frame frame, History seen) {
        Form now = seen.form;
        change = change == null ? seen.change : change;
        variants.forEach((first, variant) -> {
            String difference = variant.differenceFrom(now);
            if (change == null && difference != null) {
                change = difference + " in checkpoints " + first.sequence() + " and " + frame.sequence();
            }
        });
        if (change == null
                && variants.values().stream()
                        .noneMatch(variant -> variant.axes.equals(now.axes) && variant.units.equals(now.units))) {
            variants.put(frame, now);
        }
        frames.add(frame);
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
}
