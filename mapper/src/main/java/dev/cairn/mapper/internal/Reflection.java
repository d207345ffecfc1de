package dev.cairn.mapper.internal;

import dev.cairn.api.CallbackException;
import dev.cairn.api.MappingException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks into users' classes and calls their code. */
final class Reflection {
    private Reflection() {}

    /** A class and all of its supertypes but {@code Object}, each after its own supertypes. */
    static Set<Class<?>> hierarchy(@Nullable Class<?> type) {
        Set<Class<?>> all = new LinkedHashSet<>();
        if (type != null && type != Object.class) {
            all.addAll(hierarchy(type.getSuperclass()));
            for (Class<?> implemented : type.getInterfaces()) {
                all.addAll(hierarchy(implemented));
            }
            all.add(type);
        }
        return all;
    }

    /** The fields of that hierarchy, in its order. */
    static Stream<Field> fields(Class<?> type) {
        return hierarchy(type).stream().flatMap(owner -> Stream.of(owner.getDeclaredFields()));
    }

    static String nameOf(Class<?> type) {
        return type.isAnonymousClass() ? type.getName() : type.getSimpleName();
    }

    static String nameOf(java.lang.reflect.Member member) {
        return nameOf(member.getDeclaringClass()) + "." + member.getName();
    }

    /** JSpecify's annotation counts on any level of an array: the elements of a field array are never null. */
    static boolean isNullable(Field field) {
        AnnotatedType type = field.getAnnotatedType();
        while (!type.isAnnotationPresent(Nullable.class) && type instanceof AnnotatedArrayType array) {
            type = array.getAnnotatedGenericComponentType();
        }
        return type.isAnnotationPresent(Nullable.class) || field.isAnnotationPresent(jakarta.annotation.Nullable.class);
    }

    static <M extends AccessibleObject & java.lang.reflect.Member> void open(M member, Mistakes mistakes) {
        if (!member.trySetAccessible()) {
            Class<?> owner = member.getDeclaringClass();
            mistakes.add(
                    nameOf(owner) + " is closed to Cairn; add \"opens " + owner.getPackageName() + "\" to its module");
        }
    }

    static List<Field> componentFields(Class<?> record) {
        Map<String, Field> fields =
                Stream.of(record.getDeclaredFields()).collect(Collectors.toMap(Field::getName, Function.identity()));
        return Stream.of(record.getRecordComponents())
                .map(component -> Objects.requireNonNull(fields.get(component.getName())))
                .toList();
    }

    static Constructor<?> canonicalConstructor(Class<?> record) {
        try {
            return record.getDeclaredConstructor(
                    componentFields(record).stream().map(Field::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new MappingException(nameOf(record) + " has lost its canonical constructor; recompile it", e);
        }
    }

    /** What a field of this type holds before it is assigned. */
    static @Nullable Object zero(Class<?> type) {
        return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
    }

    static @Nullable Object get(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new MappingException(nameOf(field) + " cannot be read; open its package to Cairn", e);
        }
    }

    static void set(Field field, Object owner, @Nullable Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException e) {
            throw new MappingException(nameOf(field) + " cannot be set; remove its final modifier", e);
        }
    }

    static Object construct(Constructor<?> constructor, @Nullable Object[] arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException | ExceptionInInitializerError e) {
            throw failure("The constructor of " + nameOf(constructor.getDeclaringClass()), e);
        }
    }

    static void call(Method method, Object owner, Class<?> annotation) {
        try {
            method.invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw failure("The @" + annotation.getSimpleName() + " method " + nameOf(method) + "()", e);
        }
    }

    private static CallbackException failure(String code, Throwable thrown) {
        boolean wrapper = thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
        Throwable cause = wrapper ? thrown.getCause() : thrown;
        return new CallbackException(code + " threw " + cause, cause);
    }
}
