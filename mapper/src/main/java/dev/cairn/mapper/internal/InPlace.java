package dev.cairn.mapper.internal;

import dev.cairn.api.internal.Value;
import java.lang.reflect.Array;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads a small value into the array, list or map of a final field, to which the program may have other references. */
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
    static @Nullable Object refill(@Nullable Object present, @Nullable Object loaded) {
        if (present == null || loaded == null) {
            return loaded;
        }
        try {
            return copy(loaded, present) ? present : loaded;
        } catch (UnsupportedOperationException | ArrayStoreException e) {
            // What cannot be changed is a value, as a string is.
            return loaded;
        }
    }

    @SuppressWarnings("unchecked") // Both have the declared type of one field.
    private static boolean copy(Object from, Object to) {
        if (from instanceof List<?> items) {
            List<@Nullable Object> list = (List<@Nullable Object>) to;
            if (list.size() == items.size()) {
                Iterator<?> next = items.iterator();
                list.replaceAll(item -> next.next());
            } else {
                list.clear();
                list.addAll(items);
            }
        } else if (from instanceof Map<?, ?> entries) {
            Map<Object, @Nullable Object> map = (Map<Object, @Nullable Object>) to;
            map.clear();
            map.putAll(entries);
        } else if (!from.getClass().isArray() || Array.getLength(from) != Array.getLength(to)) {
            return false;
        } else {
            System.arraycopy(from, 0, to, 0, Array.getLength(from));
        }
        return true;
    }
}
