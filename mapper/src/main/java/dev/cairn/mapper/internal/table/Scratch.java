package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.ElementType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Arrays of {@link TableSpec#BATCH} values that all columns of a commit share. One thread packs at a time. */
final class Scratch {
    final NumberFields.Held held = new NumberFields.Held();
    private final List<@Nullable Object[]> objects = new ArrayList<>();
    private final Map<ElementType, Object> numbers = new EnumMap<>(ElementType.class);

    /** Columns at one depth are never at work together. */
    @Nullable
    Object[] objects(int depth) {
        while (objects.size() <= depth) {
            objects.add(new Object[TableSpec.BATCH]);
        }
        return objects.get(depth);
    }

    Object numbers(ElementType type) {
        return numbers.computeIfAbsent(type, key -> Array.newInstance(type.primitive(), TableSpec.BATCH));
    }
}
