package dev.cairn.mapper.internal.types;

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
import java.lang.reflect.Modifier;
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
public final class Reflection {
    private Reflection() {}

    /** A class and all of its supertypes but {@code Object}, each after its own supertypes. */
    public static Set<Class<?>> hierarchy(@Nullable Class<?> type) {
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
    public static Stream<Field> fields(Class<?> type) {
        return hierarchy(type).stream().flatMap(owner -> Stream.of(owner.getDeclaredFields()));
    }

    public static String nameOf(Class<?> type) {
        return type.isAnonymousClass() ? type.getName() : type.getSimpleName();
    }

    public static String nameOf(java.lang.reflect.Member member) {
        return nameOf(member.getDeclaringClass()) + "." + member.getName();
    }

    /** JSpecify's annotation counts on any level of an array: the elements of a field array are never null. */
    public static boolean isNullable(Field field) {
        AnnotatedType type = field.getAnnotatedType();
        while (!type.isAnnotationPresent(Nullable.class) && type instanceof AnnotatedArrayType array) {
            type = array.getAnnotatedGenericComponentType();
        }
        return type.isAnnotationPresent(Nullable.class) || field.isAnnotationPresent(jakarta.annotation.Nullable.class);
    }

    public static <M extends AccessibleObject & java.lang.reflect.Member> void open(M member, Mistakes mistakes) {
        if (!member.trySetAccessible()) {
            Class<?> owner = member.getDeclaringClass();
            mistakes.add(
                    nameOf(owner) + " is closed to Cairn; add \"opens " + owner.getPackageName() + "\" to its module");
        }
    }

    public static List<Field> componentFields(Class<?> record) {
        Map<String, Field> fields =
                Stream.of(record.getDeclaredFields()).collect(Collectors.toMap(Field::getName, Function.identity()));
        return Stream.of(record.getRecordComponents())
                .map(component -> Objects.requireNonNull(fields.get(component.getName())))
                .toList();
    }

    public static Constructor<?> canonicalConstructor(Class<?> record) {
        try {
            return record.getDeclaredConstructor(
                    componentFields(record).stream().map(Field::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new MappingException(nameOf(record) + " has lost its canonical constructor; recompile it", e);
        }
    }

    /** What a field of this type holds before it is assigned. */
    public static @Nullable Object zero(Class<?> type) {
        return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
    }

    public static @Nullable Object get(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new MappingException(nameOf(field) + " cannot be read; open its package to Cairn", e);
        }
    }

    public static void set(Field field, Object owner, @Nullable Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException e) {
            throw new MappingException(nameOf(field) + " cannot be set; remove its final modifier", e);
        }
    }

    public static Object construct(Constructor<?> constructor, @Nullable Object[] arguments) {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException | ExceptionInInitializerError e) {
            throw failure("The constructor of " + nameOf(constructor.getDeclaringClass()), e);
        }
    }

    public static void call(Method method, Object owner, Class<?> annotation) {
        try {
            method.invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw failure("The @" + annotation.getSimpleName() + " method " + nameOf(method) + "()", e);
        }
    }

    /** Whether a class is part of the JDK, whose fields are not for Cairn to read. */
    public static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    /** The fields that make up the state of a plain object, as far as its classes are no part of the JDK. */
    public static List<Field> stateFields(Class<?> type) {
        return type.isRecord()
                ? componentFields(type)
                : fields(type)
                        .filter(field -> !isJdk(field.getDeclaringClass())
                                && (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                        .toList();
    }

    /** Opens a member, or throws. */
    public static <M extends AccessibleObject & java.lang.reflect.Member> M opened(M member) {
        Mistakes mistakes = new Mistakes();
        open(member, mistakes);
        mistakes.throwIfAny();
        return member;
    }

    /** The class of that name if it is {@code declared} or a subclass. No class is initialised. */
    public static @Nullable Class<?> subclass(Class<?> declared, String name, Set<ClassLoader> others) {
        if (name.equals(declared.getName())) {
            return declared;
        }
        return Stream.concat(
                        Stream.of(
                                declared.getClassLoader(),
                                Thread.currentThread().getContextClassLoader()),
                        others.stream())
                .<Class<?>>flatMap(loader -> Stream.ofNullable(load(declared, name, loader)))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Class<?> load(Class<?> declared, String name, @Nullable ClassLoader loader) {
        try {
            Class<?> found = Class.forName(name, false, loader);
            return declared.isAssignableFrom(found) ? found : null;
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    /** The exception for what the program's code threw. */
    public static CallbackException failure(String code, Throwable thrown) {
        boolean wrapper = thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
        Throwable cause = wrapper ? thrown.getCause() : thrown;
        return new CallbackException(code + " threw " + cause, cause);
    }
}
