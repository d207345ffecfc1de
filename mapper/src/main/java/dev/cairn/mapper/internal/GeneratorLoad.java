package dev.cairn.mapper.internal;

import dev.cairn.api.Slip;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Generators;
import dev.cairn.mapper.internal.types.Reflection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts the loaded state into the generators that a member already has, since other objects may refer to them. */
record GeneratorLoad(Adapter adapter, Set<Object> refilled) {
    /** Generators with new streams in the place of each in a value; null unless it consists of generators that can be seeded. */
    static @Nullable Object reseeded(@Nullable Object present, Class<?> declared, SplittableRandom seeds) {
        Class<?> type = present == null ? declared : present.getClass();
        if (present instanceof Object[] || present instanceof List) {
            @Nullable Object[] items = Containers.items(present).clone();
            Arrays.setAll(items, i -> reseeded(items[i], Object.class, seeds));
            List<@Nullable Object> list = new ArrayList<>(Arrays.asList(items));
            return list.contains(null) ? null : present instanceof List ? list : items;
        }
        if (present != null && type.isRecord()) {
            Object[] parts = Reflection.componentFields(type).stream()
                    .map(field -> reseeded(Reflection.get(Reflection.opened(field), present), field.getType(), seeds))
                    .toArray();
            return Arrays.asList(parts).contains(null)
                    ? null
                    : Reflection.construct(Reflection.opened(Reflection.canonicalConstructor(type)), parts);
        }
        return Generators.canSeed(type) ? Generators.seeded(type, seeds.nextLong()) : null;
    }

    /** Returns the loaded value with the present generators in it, wherever there is one at the same place. */
    @SuppressWarnings("unchecked") // The load has just made these lists and maps.
    @Nullable
    Object merge(@Nullable Object present, @Nullable Object loaded) {
        if (present == null || loaded == null) {
            return loaded;
        }
        if (Generators.isGenerator(loaded.getClass())) {
            return restore(present, loaded);
        }
        if (loaded instanceof Object[] || loaded instanceof List) {
            List<@Nullable Object> items =
                    loaded instanceof Object[] array ? Arrays.asList(array) : (List<@Nullable Object>) loaded;
            @Nullable Object[] own = Containers.items(present);
            IntStream.range(0, Math.min(own.length, items.size()))
                    .forEach(i -> items.set(i, merge(own[i], items.get(i))));
        } else if (loaded instanceof Map<?, ?> map) {
            ((Map<Object, @Nullable Object>) map)
                    .replaceAll((key, item) -> merge(((Map<?, ?>) present).get(key), item));
        } else if (loaded.getClass().isRecord() && loaded.getClass() == present.getClass()) {
            return Reflection.construct(
                    Reflection.opened(Reflection.canonicalConstructor(loaded.getClass())),
                    Reflection.componentFields(loaded.getClass()).stream()
                            .map(Reflection::opened)
                            .map(field -> merge(Reflection.get(field, present), Reflection.get(field, loaded)))
                            .toArray());
        }
        return loaded;
    }

    private Object restore(Object present, Object loaded) {
        if (present.getClass() != loaded.getClass()) {
            adapter.slip(
                    Slip.REPLACED_ARRAY,
                    "holds a " + present.getClass().getName() + " where a "
                            + loaded.getClass().getName()
                            + " is stored, so the load replaces it, and other references to it go stale",
                    "Create it as the class that was stored");
            return loaded;
        }
        // Ranks that are threads may share it.
        synchronized (present) {
            if (!refilled.add(present) && !Generators.haveSameState(present, loaded)) {
                adapter.slip(
                        Slip.SHARED_ARRAY,
                        "has a generator that another member or piece has too, so the load overwrites one stream with the other",
                        "Give each its own generator");
            }
            Generators.copy(loaded, present);
        }
        return present;
    }
}
