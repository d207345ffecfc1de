package dev.cairn.mapper.internal.table;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stored field of a row, or of an object within one.
 *
 * @param names the stored name, then the former ones
 */
record RowField(Field field, List<String> names, String units) {
    static List<RowField> of(Class<?> type) {
        return Reflection.stateFields(type).stream().map(RowField::of).toList();
    }

    private static RowField of(Field field) {
        Attribute value = field.getAnnotation(Attribute.class);
        FieldArray array = field.getAnnotation(FieldArray.class);
        String name = array != null ? array.name() : value != null ? value.name() : "";
        String[] formerly = array != null ? array.formerly() : value != null ? value.formerly() : new String[0];
        return new RowField(
                field,
                Stream.concat(Stream.of(name.isEmpty() ? field.getName() : name), Stream.of(formerly))
                        .toList(),
                array == null ? "" : array.units());
    }

    String name() {
        return names.get(0);
    }

    /** The name of its column where another field has its name. */
    String qualified(String name) {
        return name + "." + Reflection.nameOf(field.getDeclaringClass());
    }

    boolean isFinite() {
        return field.isAnnotationPresent(Finite.class);
    }

    /** The type of the arrays that its values pass through. */
    Class<?> carrier() {
        return field.getType().isPrimitive() ? field.getType() : Object.class;
    }
}
