package dev.cairn.mapper.internal.table;

import dev.cairn.api.Region;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds the rows of a stored table, window by window. Between its calls, the session reads what it has asked for. */
public final class TableReader {
    /** Takes the next rows, and may keep the array. */
    public interface Sink {
        void accept(@Nullable Object[] rows);
    }

    private final Window window;
    private final Builder rows;
    private List<Window> reading = List.of();
    private int count;

    /** Checks that the stored columns fit the classes. {@code shape} is that of the whole region. */
    public TableReader(StoredColumns stored, String name, String label, long[] shape) {
        window = new Window(shape.length, Strided.product(shape));
        ArrayTraits traits = stored.spec.traits();
        rows = window.total == 0 && stored.rowsAt(name) == 0
                ? Builder.none(Object.class)
                : new FieldLoad(stored, window, name, label, traits.finite(), traits.units())
                        .builder(stored.spec.row());
        Window.Buffer any = window.anyBuffer();
        if (any != null && !Arrays.equals(shape, any.traits.withoutComponents(any.stored.shape()))) {
            throw stored.refuse(
                    name,
                    label,
                    "is stored with the shape " + Arrays.toString(any.traits.withoutComponents(any.stored.shape()))
                            + ", but its region has " + Arrays.toString(shape) + "; use the stored global shape");
        }
    }

    /** A column with a cell for each row; null if the rows have no field. */
    public @Nullable ArrayDescription anyColumn() {
        Window.Buffer any = window.anyBuffer();
        return any == null ? null : any.stored;
    }

    /** The memory that a window takes for each row. */
    public double bytesPerRow(boolean indexed) {
        return window.bytesPerValue(indexed);
    }

    /** Begins a window, and adds what is to be read first. */
    public void begin(Region region, Consumer<ArrayPiece> targets) {
        count = Math.toIntExact(Placement.arrayLength(region));
        window.request(region, targets);
        reading = List.of(window);
    }

    /** Adds what is to be read next and returns true, or else builds the rows of the window. */
    public boolean proceed(Consumer<ArrayPiece> targets, Sink sink) {
        List<Window> next = new ArrayList<>();
        reading.forEach(each -> each.requestItems(targets, next));
        reading = next;
        if (!next.isEmpty()) {
            return true;
        }
        int[] positions = new int[Math.min(count, TableSpec.BATCH)];
        for (int done = 0; done < count; done += positions.length) {
            int batch = Math.min(positions.length, count - done);
            for (int i = 0; i < batch; i++) {
                positions[i] = done + i;
            }
            sink.accept((Object[]) rows.build(positions, batch));
        }
        return false;
    }

    /** Lets go of the memory of the last window. */
    public void release() {
        window.release();
    }
}
