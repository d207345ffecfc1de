package dev.cairn.mapper.internal;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Converter;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Generators;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import dev.cairn.mapper.internal.types.TextForm;
import dev.cairn.mapper.internal.types.TypeRules;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the {@link ValueType} of one member. */
final class ValueTypes {
    private final String label;
    private final TypeRules rules;
    private final Mistakes mistakes;
    private final Map<Class<?>, RecordType> records = new HashMap<>();
    boolean sawFloating;
    boolean sawGenerator;

    ValueTypes(String label, TypeRules rules, Mistakes mistakes) {
        this.rules = rules;
        this.label = label;
        this.mistakes = mistakes;
    }

    /** Null if the type is not supported, which is then among the mistakes. */
    @Nullable
    ValueType of(Type declared, String subject) {
        ValueType type;
        try {
            type = of(declared);
        } catch (MappingException e) {
            mistakes.add(subject + ": " + e.getMessage());
            return null;
        }
        if (type == null) {
            mistakes.add(subject + " is a " + declared.getTypeName()
                    + ", which cannot be stored; use a primitive or its box, String, an enum, Instant, Duration, UUID, a random generator,"
                    + " or a record, array, collection or map of those, or give the type a converter() on the builder");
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
        if (rules.converterOf(raw) != null) {
            return ofClass(raw);
        }
        Declared declared = Declared.of(generic);
        ValueType item = Containers.isContainer(declared) ? of(arguments[arguments.length - 1]) : null;
        if (item == null || !Containers.isMap(declared)) {
            return item == null ? null : new CollectionType(declared, item);
        }
        if (arguments[0].equals(String.class)) {
            return new MapType(declared, item);
        }
        ValueType key = of(arguments[0]);
        return key == null ? null : new CollectionType(declared, new EntryType(key, item));
    }

    private @Nullable ValueType ofClass(Class<?> type) {
        Converter converter = rules.converterOf(type);
        if (converter != null) {
            sawGenerator |= converter.stored() == Generators.State.class;
            ValueType stored = ofClass(converter.stored());
            return stored == null ? null : new ConvertedType(converter, stored);
        }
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
            TextForm form = TextForm.of(type);
            return form == null ? null : new TextType(form);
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
            ValueType component = of(field.getGenericType(), Reflection.nameOf(field) + " in " + label);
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
