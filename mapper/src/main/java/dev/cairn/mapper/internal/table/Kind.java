package dev.cairn.mapper.internal.table;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.TextForm;
import dev.cairn.mapper.internal.types.TypeRules;

/** The ways in which the values of a declared type are stored. */
enum Kind {
    CONVERTED,
    NUMBER,
    TEXT,
    /** An array of primitives. */
    NUMBERS,
    /** Any other array, a collection or a map. */
    ITEMS,
    /** The object that holds the table, which a row may refer back to. */
    OWNER,
    OBJECT;

    static Kind of(Declared type, TypeRules rules, Class<?> owner) {
        Class<?> raw = type.raw();
        if (rules.converterOf(raw) != null) {
            return CONVERTED;
        }
        if (type.number() != null) {
            return NUMBER;
        }
        if (TextForm.of(raw) != null) {
            return TEXT;
        }
        if (raw.isArray()) {
            return raw.getComponentType().isPrimitive() ? NUMBERS : ITEMS;
        }
        if (Containers.isContainer(type)) {
            return ITEMS;
        }
        return raw == owner || (raw.isAssignableFrom(owner) && raw.isAnnotationPresent(Checkpointed.class))
                ? OWNER
                : OBJECT;
    }
}
