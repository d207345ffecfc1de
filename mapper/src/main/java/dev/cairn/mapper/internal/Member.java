package dev.cairn.mapper.internal;

import dev.cairn.annotations.Finite;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.Cells;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mapped field.
 *
 * @param declared the type of the field, or that of what a binding puts into it
 * @param names the stored name, then the former ones
 * @param classGroup the group of its class, which is {@code /name/<id>}, literally, for one with ids
 * @param label names it in a text that holds for all objects of the class
 */
record Member(
        Field field,
        Type declared,
        List<String> names,
        boolean nullable,
        boolean finite,
        String classGroup,
        String label) {
    static Member of(Field field, String name, String[] formerly, String classGroup) {
        String stored = name.isEmpty() ? field.getName() : name;
        return at(classGroup + "/" + stored, field, stored, formerly, classGroup);
    }

    /** A field that has no name of its own in the file. */
    static Member unstored(Field field, String[] formerly, String classGroup) {
        return at(classGroup, field, field.getName(), formerly, classGroup);
    }

    private static Member at(String path, Field field, String name, String[] formerly, String classGroup) {
        List<String> names = Stream.concat(Stream.of(name), Stream.of(formerly)).toList();
        String label = Reflection.nameOf(field) + " (" + path + ")";
        boolean finite = field.isAnnotationPresent(Finite.class);
        return new Member(
                field, field.getGenericType(), names, Reflection.isNullable(field), finite, classGroup, label);
    }

    String name() {
        return names.get(0);
    }

    boolean isFinal() {
        return Modifier.isFinal(field.getModifiers());
    }

    Class<?> type() {
        return declared instanceof Class<?> plain ? plain : field.getType();
    }

    /** Names this member of an object in the given group. */
    String label(String group) {
        if (group.equals(classGroup)) {
            return label;
        }
        int start = label.indexOf('(') + 1;
        return label.substring(0, start) + group + label.substring(start + classGroup.length());
    }

    /** Wraps its array. Only a nested one can be at fault, and so needs a label. */
    Cells cellsOf(Object array, String group) {
        return Cells.of(array, array instanceof Object[] ? label(group) : label);
    }

    /** The first of its names that a checkpoint has. */
    @Nullable
    String storedName(Predicate<String> stored) {
        for (String name : names) {
            if (stored.test(name)) {
                return name;
            }
        }
        return null;
    }

    @Nullable
    Object get(Object state) {
        return Reflection.get(field, state);
    }

    void checkFinite(boolean floating, Mistakes mistakes) {
        if (finite && !floating) {
            mistakes.add(label + " is @Finite, but holds no float or double; remove the annotation");
        }
    }

    MappingException isNull(String group) {
        return new MappingException(label(group) + " is null; give it a value, or mark it @Nullable");
    }
}
