package dev.cairn.mapper.internal;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.internal.ElementType;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the {@link ValueType} of one member. */
final class ValueTypes {
    private final String label;
    private final Mistakes mistakes;
    private final Map<Class<?>, RecordType> records = new HashMap<>();
    boolean sawFloating;

    ValueTypes(String label, Mistakes mistakes) {
        this.label = label;
        this.mistakes = mistakes;
    }

    /** Null if the type is not supported, which is then among the mistakes. */
    @Nullable
    ValueType of(Field field, String subject) {
        ValueType type = of(field.getGenericType());
        if (type == null) {
            mistakes.add(subject + " is a " + field.getGenericType().getTypeName()
                    + ", which cannot be stored; use a primitive or its box, String, an enum, Instant, Duration, UUID,"
                    + " or a record, array, List or Map<String, ...> of those");
        }
        return type;
    }

    private @Nullable ValueType of(Type type) {
        if (type instanceof Class<?> plain) {
            return ofClass(plain);
        }
        if (type instanceof WildcardType wildcard) {
            return of(wildcard.getUpperBounds()[0]);
        }
        if (type instanceof GenericArrayType array) {
            ValueType item = of(array.getGenericComponentType());
            return item == null ? null : new SequenceType(item, erasure(array.getGenericComponentType()));
        }
        if (!(type instanceof ParameterizedType generic)) {
            return null;
        }
        Class<?> raw = erasure(generic);
        Type[] arguments = generic.getActualTypeArguments();
        if (List.class.isAssignableFrom(raw) && raw.isAssignableFrom(ArrayList.class)) {
            ValueType item = of(arguments[0]);
            return item == null ? null : new SequenceType(item, null);
        }
        if (Map.class.isAssignableFrom(raw)
                && raw.isAssignableFrom(LinkedHashMap.class)
                && arguments[0].equals(String.class)) {
            ValueType item = of(arguments[1]);
            return item == null ? null : new MapType(item);
        }
        return null;
    }

    private @Nullable ValueType ofClass(Class<?> type) {
        if (type.isArray()) {
            ValueType item = ofClass(type.getComponentType());
            return item == null ? null : new SequenceType(item, type.getComponentType());
        }
        if (type.isRecord()) {
            return ofRecord(type);
        }
        Class<?> unboxed = MethodType.methodType(type).unwrap().returnType();
        ElementType element = unboxed.isPrimitive() ? ElementType.of(unboxed) : null;
        if (element == null) {
            return TextType.of(type);
        }
        sawFloating |= element.isFloating();
        return new ScalarType(element, type.isPrimitive());
    }

    private RecordType ofRecord(Class<?> type) {
        RecordType known = records.get(type);
        if (known != null) {
            return known;
        }
        Constructor<?> constructor = Reflection.canonicalConstructor(type);
        Reflection.open(constructor, mistakes);
        RecordType record = new RecordType(constructor);
        records.put(type, record);
        for (Field field : Reflection.componentFields(type)) {
            Reflection.open(field, mistakes);
            if (ClassAnalysis.isMapped(field) && !type.isAnnotationPresent(Checkpointed.class)) {
                mistakes.add(ClassAnalysis.notCheckpointed(type));
            }
            ValueType component = of(field, Reflection.nameOf(field) + " in " + label);
            if (component != null) {
                record.add(field, component);
            }
        }
        return record;
    }

    private static Class<?> erasure(Type type) {
        if (type instanceof GenericArrayType array) {
            return erasure(array.getGenericComponentType()).arrayType();
        }
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }
}
