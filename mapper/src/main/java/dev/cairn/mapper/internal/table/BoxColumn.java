package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.ElementType;
import dev.cairn.mapper.internal.types.Loops;
import org.jspecify.annotations.Nullable;

/** Boxed primitives. */
final class BoxColumn extends Column {
    private final ElementType type;
    private final Class<?> box;

    BoxColumn(ElementType type, Place place) {
        super(place);
        this.type = type;
        box = type.box(0).getClass();
    }

    @Override
    void survey(@Nullable Object[] values, long from, int count) {
        noteNulls(values, count);
        for (int i = 0; i < count; i++) {
            if (isValue(values[i]) && !box.isInstance(values[i])) {
                throw new ClassCastException(values[i] + " is no " + box.getName());
            }
        }
    }

    @Override
    void describeValues(Datasets out, String path, Tally all) {
        out.add(path, type, 0, 0, place, Datasets.numbers(type, place, place.source(), Loops.unbox(type.primitive())));
    }
}
