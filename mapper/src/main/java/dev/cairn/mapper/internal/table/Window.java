package dev.cairn.mapper.internal.table;

import dev.cairn.api.IndexMap;
import dev.cairn.api.LimitException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Strided;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stored columns that lie on one region, and the part of them that is in memory: some rows, or the items of those rows. */
final class Window {
    /** What the plan of a read takes for each cell that is named by its index. */
    private static final int INDEX_BYTES = 40;

    /** The part of one column. */
    static final class Buffer {
        final ArrayDescription stored;
        final ArrayTraits traits;
        Object cells;

        private Buffer(ArrayDescription stored, ArrayTraits traits) {
            this.stored = stored;
            this.traits = traits;
            cells = Array.newInstance(traits.type().primitive(), 0);
        }

        int width() {
            return (int) traits.perCell();
        }
    }

    /** The items of a ragged column. Those of the value at {@code i} begin at {@code offsets[i]} of their window. */
    static final class Items {
        final Window window;
        final Buffer starts;
        final Buffer lengths;
        int[] offsets = {};

        private Items(Window window, Buffer starts, Buffer lengths) {
            this.window = window;
            this.starts = starts;
            this.lengths = lengths;
        }

        int length(int position) {
            return offsets[position + 1] - offsets[position];
        }
    }

    /** The axes of the region. */
    final int axes;

    /** The cells of the whole region. */
    final long total;

    private final Map<String, Buffer> buffers = new LinkedHashMap<>();
    private final Map<String, Items> ragged = new LinkedHashMap<>();
    private int count;

    Window(int axes, long total) {
        this.axes = axes;
        this.total = total;
    }

    /** The buffer of a column, which the subclasses that have its field share. */
    Buffer buffer(ArrayDescription stored, ElementType type, boolean finite) {
        int width = Math.toIntExact(Strided.product(Arrays.copyOfRange(stored.shape(), axes, stored.shape().length)));
        int components = stored.shape().length > axes ? width : 0;
        return buffers.computeIfAbsent(
                stored.path() + "/" + type,
                key -> new Buffer(
                        stored,
                        new ArrayTraits(
                                type, components, false, false, finite, false, "", null, List.of(), CellForm.PLAIN)));
    }

    Items items(ArrayDescription starts, ArrayDescription lengths, long items) {
        return ragged.computeIfAbsent(
                starts.path(),
                key -> new Items(
                        new Window(1, items),
                        buffer(starts, ElementType.LONG, false),
                        buffer(lengths, ElementType.INT, false)));
    }

    /** The memory that a window takes for each of its values, on average. */
    double bytesPerValue(boolean indexed) {
        double bytes = 2 * Integer.BYTES + (indexed ? INDEX_BYTES : 0);
        for (Buffer buffer : buffers.values()) {
            bytes += (double) buffer.width() * buffer.traits.type().bytes();
        }
        for (Items items : ragged.values()) {
            bytes += items.window.bytesPerValue(true) * items.window.total / Math.max(1, total);
        }
        return bytes;
    }

    /** Any column; null if there is none. */
    @Nullable
    Buffer anyBuffer() {
        return buffers.values().stream().findFirst().orElse(null);
    }

    /** Adds what must be read for a region without a halo. */
    void request(Region region, Consumer<ArrayPiece> targets) {
        count = Math.toIntExact(Placement.arrayLength(region));
        for (Buffer buffer : buffers.values()) {
            long length = (long) count * buffer.width();
            if (length > Integer.MAX_VALUE - 8) {
                throw new LimitException(buffer.stored.path() + " has " + length + " elements in " + region
                        + ", more than a load takes at once; use more pieces");
            }
            int present = Array.getLength(buffer.cells);
            if (present < length || (present > length && !(region instanceof Rows))) {
                buffer.cells = Array.newInstance(buffer.traits.type().primitive(), (int) length);
            }
            targets.accept(new ArrayPiece(
                    buffer.stored.path(), buffer.traits, "", region, Cells.of(buffer.cells, buffer.stored.path())));
        }
    }

    /** Once the request has been read: requests the items of the ragged columns, and adds their windows to {@code next}. */
    void requestItems(Consumer<ArrayPiece> targets, List<Window> next) {
        for (Items items : ragged.values()) {
            items.window.request(regionOf(items), targets);
            next.add(items.window);
        }
    }

    private Region regionOf(Items items) {
        long[] starts = (long[]) items.starts.cells;
        int[] lengths = (int[]) items.lengths.cells;
        int[] offsets = items.offsets.length > count ? items.offsets : new int[count + 1];
        items.offsets = offsets;
        long first = -1;
        boolean isRun = true;
        for (int i = 0; i < count; i++) {
            if (lengths[i] < 0 || (lengths[i] > 0 && (starts[i] < 0 || starts[i] > items.window.total - lengths[i]))) {
                throw new SchemaException(items.starts.stored.path() + " has " + lengths[i] + " items at " + starts[i]
                        + ", but there are " + items.window.total
                        + " values. Keep start, length and values consistent in an edit");
            }
            offsets[i + 1] = Math.addExact(offsets[i], lengths[i]);
            first = first < 0 && lengths[i] > 0 ? starts[i] : first;
            isRun &= lengths[i] == 0 || starts[i] == first + offsets[i];
        }
        if (isRun) {
            return Rows.of(offsets[count], Math.max(0, first), items.window.total);
        }
        long[] indices = new long[offsets[count]];
        for (int i = 0; i < count; i++) {
            for (int item = 0; item < lengths[i]; item++) {
                indices[offsets[i] + item] = starts[i] + item;
            }
        }
        return IndexMap.of(items.window.total, indices);
    }

    /** Lets go of the memory. */
    void release() {
        buffers.values()
                .forEach(buffer ->
                        buffer.cells = Array.newInstance(buffer.traits.type().primitive(), 0));
        ragged.values().forEach(items -> {
            items.offsets = new int[0];
            items.window.release();
        });
    }
}
