package dev.cairn.mapper.internal;

import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.Containers;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads a small value into the array, collection or map of a final field, to which the program may have other references. */
final class InPlace {
    private InPlace() {}

    /** Whether an array has the length of a stored value. */
    static boolean fits(@Nullable Object array, Value stored) {
        int length = stored instanceof Value.Numbers numbers
                ? numbers.count()
                : stored instanceof Value.Sequence sequence ? sequence.items().size() : -1;
        return array != null && Array.getLength(array) == length;
    }

    /** Returns what the field is to hold: {@code present} with the loaded contents if it can take them, or else {@code loaded}. */
    static @Nullable Object refill(@Nullable Object present, @Nullable Object loaded, Set<Object> refilled) {
        if (present == null
                || loaded == null
                || !(loaded instanceof Collection
                        || loaded instanceof Map
                        || loaded.getClass().isArray())) {
            return loaded;
        }
        // Ranks that are threads may share it.
        synchronized (present) {
            boolean first = refilled.add(present);
            try {
                boolean holdsIt = isSame(present, loaded) || (first && copy(loaded, present, refilled));
                return holdsIt ? present : loaded;
            } catch (UnsupportedOperationException | ArrayStoreException e) {
                // What cannot be changed is a value, as a string is.
                return loaded;
            }
        }
    }

    /** A loaded set, queue or map in the class of the one that it replaces, so that it goes on to iterate as that would have. */
    static @Nullable Object like(@Nullable Object present, @Nullable Object loaded, ValueType type) {
        if (present instanceof SortedMap<?, ?> sorted
                && loaded instanceof Map<?, ?> map
                && type instanceof MapType
                && !(loaded instanceof SortedMap)) {
            SortedMap<?, ?> copy = new TreeMap<>(sorted.comparator());
            Stream.of(Containers.items(map)).forEach(entry -> Containers.add(copy, entry));
            return copy;
        }
        if (present == null
                || loaded == null
                || !(type instanceof CollectionType collection)
                || present instanceof List) {
            return loaded;
        }
        Object container = Containers.maker(collection.declared(), Containers.nameOf(present))
                .get();
        Stream.of(Containers.items(loaded)).forEach(item -> Containers.add(container, item));
        return container;
    }

    private static boolean isSame(Object one, Object other) {
        return one.getClass().isArray()
                ? Objects.deepEquals(one, other)
                : Arrays.equals(Containers.items(one), Containers.items(other));
    }

    @SuppressWarnings("unchecked") // Both have the declared type of one field.
    private static boolean copy(Object from, Object to, Set<Object> refilled) {
        if (from instanceof Collection<?> items) {
            if (to instanceof List<?> list && list.size() == items.size()) {
                Iterator<?> next = items.iterator();
                ((List<@Nullable Object>) list).replaceAll(item -> next.next());
            } else {
                ((Collection<?>) to).clear();
                ((Collection<@Nullable Object>) to).addAll(items);
            }
        } else if (from instanceof Map<?, ?> entries) {
            Map<Object, @Nullable Object> map = (Map<Object, @Nullable Object>) to;
            map.clear();
            map.putAll(entries);
        } else if (!from.getClass().isArray() || Array.getLength(from) != Array.getLength(to)) {
            return false;
        } else if (from instanceof Object[] rows && to instanceof Object[] own) {
            Arrays.setAll(own, row -> refill(own[row], rows[row], refilled));
        } else {
            System.arraycopy(from, 0, to, 0, Array.getLength(from));
        }
        return true;
    }
}
