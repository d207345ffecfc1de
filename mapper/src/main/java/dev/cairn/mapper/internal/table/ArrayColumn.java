package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Loops;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Arrays of primitives, and texts as arrays of bytes: one dataset if they can have one width, and otherwise ragged. */
final class ArrayColumn extends Column {
    private static final int MAX_WIDTH_BYTES = 1 << 20;

    /** Texts are padded to the longest, unless that takes much more than this and than they do themselves. */
    private static final long FREE_PADDING_BYTES = 16 << 20;

    private static final int FREE_WIDTH = 64;
    private static final int MAX_GROWTH = 8;

    private final ElementType type;
    private final @Nullable TextBytes text;
    private final Source arrays;
    private final Ragged ragged;

    ArrayColumn(ElementType type, @Nullable TextBytes text, Place place) {
        super(place);
        this.type = type;
        this.text = text;
        arrays = text == null ? place.source() : mapped(place.source(), text);
        ragged = new Ragged(place, arrays);
    }

    @Override
    void survey(@Nullable Object[] values, long from, int count) {
        Survey survey = place.survey();
        Tally tally = noteNulls(values, count);
        if (text == null && place.isOwn()) {
            survey.sharing.meet(place, values, from, count);
        }
        for (int i = 0; i < count && survey.counts; i++) {
            Object value = values[i];
            if (value != null && value != Loops.ABSENT) {
                ragged.add(from + i, Array.getLength(text == null ? value : text.apply(value)), tally);
            }
        }
    }

    @Override
    void describeValues(Datasets out, String path, Tally all) {
        boolean fixed = (long) all.longest * type.bytes() <= MAX_WIDTH_BYTES
                && (text == null
                        ? all.longest > 0
                                && all.shortest == all.longest
                                && !(place.depth() == 0 && place.table().ragged())
                        : all.longest <= FREE_WIDTH
                                || all.longest * all.count <= Math.max(FREE_PADDING_BYTES, MAX_GROWTH * all.sum));
        if (!fixed) {
            if (text != null) {
                out.attribute(path, TableSpec.ENCODING, new Value.Text("UTF-8"));
            }
            ragged.describe(out, path)
                    .add(
                            path + "/" + TableSpec.VALUES,
                            type,
                            0,
                            0,
                            place,
                            (from, count, slab, at) -> ragged.forEachRun(
                                    from,
                                    count,
                                    (array, first, done, length) -> slab.put(type, at + done, array, first, length)));
            return;
        }
        int width = Math.max(1, all.longest);
        Object zeros = Array.newInstance(type.primitive(), width);
        out.add(path, type, text == null ? width : 0, text == null ? 0 : width, place, (from, count, slab, at) -> {
            @Nullable Object[] values = place.survey().scratch.objects(0);
            arrays.fetch(from, count, values);
            for (int i = 0; i < count; i++) {
                Object array = isValue(values[i]) ? Objects.requireNonNull(values[i]) : zeros;
                int length = Array.getLength(array);
                if (length > width || (length < width && text == null)) {
                    throw Datasets.changed(place);
                }
                slab.put(type, at + i * width, array, 0, length);
                slab.put(type, at + i * width + length, zeros, 0, width - length);
            }
        });
    }
}
