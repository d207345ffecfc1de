package dev.cairn.mapper.internal.table;

import dev.cairn.api.LayoutException;
import dev.cairn.api.Region;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Loops;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a table in memory as one run, whether they are in a collection, an array or a rectangular array of arrays. */
public final class RowArray {
    private static final int FEW = 16;

    private final @Nullable List<?> list;
    private final @Nullable Object[][] lines;
    private final long[] dimensions;

    private RowArray(@Nullable List<?> list, @Nullable Object[][] lines, long[] dimensions) {
        this.list = list;
        this.lines = lines;
        this.dimensions = dimensions;
    }

    /** {@code depth} counts the levels of an array that are axes of its region. */
    public static RowArray of(Object container, int depth, String label) {
        if (container instanceof List<?> list
                && container instanceof RandomAccess
                && !(container instanceof CopyOnWriteArrayList)) {
            return new RowArray(list, new Object[0][], new long[] {list.size()});
        }
        @Nullable Object[][] lines = {Containers.items(container)};
        long[] dimensions = new long[depth];
        for (int level = 0; level < depth; level++) {
            if (level > 0) {
                lines = Stream.of(lines).flatMap(Arrays::stream).toArray(Object[][]::new);
            }
            for (@Nullable Object[] line : lines) {
                if (line == null || line.length != lines[0].length) {
                    throw new LayoutException(
                            label
                                    + " has a row that is null or of another length than the others; a nested array must be rectangular");
                }
                dimensions[level] = line.length;
            }
        }
        return new RowArray(null, lines, dimensions);
    }

    public long[] dimensions() {
        return dimensions.clone();
    }

    public long size() {
        return Strided.product(dimensions);
    }

    /** Of an array. */
    public void set(long index, @Nullable Object row) {
        lines[(int) (index / lines[0].length)][(int) (index % lines[0].length)] = row;
    }

    private void fetch(long from, int count, @Nullable Object[] into) {
        if (list != null && count >= FEW) {
            list.subList((int) from, (int) from + count).toArray(into);
            return;
        }
        for (int done = 0, run = 1; done < count; done += run) {
            if (list != null) {
                into[done] = list.get((int) from + done);
            } else {
                int first = (int) ((from + done) % lines[0].length);
                run = Math.min(count - done, lines[0].length - first);
                System.arraycopy(lines[(int) ((from + done) / lines[0].length)], first, into, done, run);
            }
        }
    }

    /** The rows, with none where the region has a ghost. */
    Source ownedIn(Region region) {
        RegionShape shape = RegionShape.of(region);
        if (shape.map() == null && Arrays.equals(shape.size(), shape.memory())) {
            return this::fetch;
        }
        return (from, count, into) -> {
            fetch(from, count, into);
            for (int i = 0; i < count; i++) {
                if (!shape.owns(from + i)) {
                    into[i] = Loops.ABSENT;
                }
            }
        };
    }
}
