package dev.cairn.mapper.internal;

import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds out whether a new object has kept a reference of its own to what a stored member holds, as in a stencil that its
 * constructor made. Without one, the constructor may as well have taken a constant, which a load must not change.
 */
final class Aliases {
    /** The object may refer to a large structure that all pieces share. */
    private static final int MAX_VISITS = 256;

    private Aliases() {}

    static boolean exist(Object owner, Field field) {
        Object held = Reflection.get(field, owner);
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Queue<Object> waiting = new ArrayDeque<>(List.of(owner));

        for (int visits = 0; held != null && visits < MAX_VISITS && !waiting.isEmpty(); visits++) {
            for (Object next : referencesOf(waiting.remove())) {
                if (next == held || isRowOf(held, next)) {
                    return true;
                }
                if (next != owner && seen.add(next)) {
                    waiting.add(next);
                }
            }
        }
        return false;
    }

    private static boolean isRowOf(Object array, Object row) {
        return array instanceof Object[] rows
                && row.getClass().isArray()
                && Stream.of(rows).anyMatch(each -> each == row);
    }

    private static List<Object> referencesOf(Object value) {
        Stream<?> references;
        if (value instanceof Buffer buffer) {
            references = buffer.hasArray() ? Stream.of(buffer.array()) : Stream.empty();
        } else if (value instanceof Object[] || value.getClass().getName().startsWith("java.")) {
            references = References.elementsOf(value).stream();
        } else {
            references = Reflection.fields(value.getClass())
                    .filter(field -> !Modifier.isStatic(field.getModifiers())
                            && !field.getType().isPrimitive()
                            && !ClassAnalysis.isMapped(field)
                            && field.trySetAccessible())
                    .map(field -> Reflection.get(field, value));
        }
        return references
                .filter(Objects::nonNull)
                .limit(MAX_VISITS)
                .map(Object.class::cast)
                .toList();
    }
}
