package dev.cairn.mapper.internal;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.Finding;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a class that are not stored, but may lead to objects that ought to be. Only persisted objects are stored. */
final class References {
    private static final String REMEDY = "Persist each @Checkpointed object itself, or make the field transient";

    /** A collection that is not declared to hold such objects may be a million particles, so only its start is searched. */
    private static final int SAMPLE = 64;

    private static final int MAX_DEPTH = 3;

    /** {@code elements} is the number of elements to search, if the field holds a collection or an array. */
    private record Reference(Field field, int elements) {}

    private static final ClassValue<Boolean> HOLDS_STATE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                // A framework's generated subclass only stands in for the object that is managed.
                return !type.getName().contains("$$")
                        && (type.isAnnotationPresent(Checkpointed.class)
                                || Reflection.fields(type).anyMatch(ClassAnalysis::isMapped));
            } catch (LinkageError e) {
                // A library's class may have fields of types that are not on the class path.
                return false;
            }
        }
    };

    static final References NONE = new References(Object.class);

    private final List<Reference> references;

    References(Class<?> type) {
        references = unmappedFields(type)
                .map(field -> new Reference(field, mentionsState(field.getGenericType()) ? Integer.MAX_VALUE : SAMPLE))
                .filter(each -> each.elements() > SAMPLE || isOpen(each.field().getType()))
                .filter(each -> each.field().trySetAccessible())
                .toList();
    }

    /** The instance fields that have no mapping annotation, and that the program has not marked transient. */
    static Stream<Field> unmappedFields(Class<?> type) {
        return Reflection.fields(type)
                .filter(field -> !field.isSynthetic()
                        && (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                        && !ClassAnalysis.isMapped(field));
    }

    /** Whether a variable of this type can hold, or lead to, an object of a class that it does not name. */
    private static boolean isOpen(Class<?> type) {
        return type.isArray() ? isOpen(type.getComponentType()) : !Modifier.isFinal(type.getModifiers());
    }

    private static boolean mentionsState(Type type) {
        if (type instanceof ParameterizedType generic) {
            return mentionsState(generic.getRawType())
                    || Stream.of(generic.getActualTypeArguments()).anyMatch(References::mentionsState);
        }
        if (type instanceof WildcardType wildcard) {
            return mentionsState(wildcard.getUpperBounds()[0]);
        }
        if (type instanceof GenericArrayType array) {
            return mentionsState(array.getGenericComponentType());
        }
        return type instanceof Class<?> plain
                && (plain.isArray() ? mentionsState(plain.getComponentType()) : HOLDS_STATE.get(plain));
    }

    /** Adds a finding for each field of the object that leads to state which is not managed. */
    void check(Object owner, String group, Predicate<Object> managed, Consumer<Finding> findings) {
        for (Reference each : references) {
            Object missed = unmanaged(Reflection.get(each.field(), owner), each.elements(), MAX_DEPTH, managed);
            if (missed != null) {
                findings.accept(new Finding(
                        Slip.UNSTORED_STATE,
                        group + "/" + each.field().getName(),
                        Reflection.nameOf(each.field()) + " refers to a " + Reflection.nameOf(missed.getClass())
                                + " that its rank has not persisted, so it is neither stored nor loaded",
                        REMEDY));
            }
        }
    }

    private static @Nullable Object unmanaged(
            @Nullable Object value, int elements, int depth, Predicate<Object> managed) {
        if (value == null || HOLDS_STATE.get(value.getClass())) {
            return value == null || managed.test(value) ? null : value;
        }
        try {
            // A library's collection may do work when it is read, as a lazy one does.
            boolean searched = depth > 0
                    && (elements > SAMPLE
                            || value instanceof Object[]
                            || value.getClass().getName().startsWith("java."));
            return !searched
                    ? null
                    : elementsOf(value).stream()
                            .limit(elements)
                            .map(element -> unmanaged(element, elements, depth - 1, managed))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(null);
        } catch (ConcurrentModificationException e) {
            // Another thread is at work on it, so it is no state of this rank.
            return null;
        }
    }

    static Collection<?> elementsOf(Object value) {
        if (value instanceof Object[] array) {
            return Arrays.asList(array);
        }

        if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        }
        return value instanceof Map<?, ?> map ? map.values() : value instanceof Collection<?> all ? all : List.of();
    }
}
