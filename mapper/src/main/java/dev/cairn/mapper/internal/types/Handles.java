package dev.cairn.mapper.internal.types;

import dev.cairn.api.MappingException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Method handles for the members of users' classes. */
public final class Handles {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private interface Lookup {
        MethodHandle find() throws ReflectiveOperationException;
    }

    private Handles() {}

    public static MethodHandle getter(Field field) {
        return find(field, () -> LOOKUP.unreflectGetter(Reflection.opened(field)));
    }

    public static MethodHandle setter(Field field) {
        return find(field, () -> LOOKUP.unreflectSetter(Reflection.opened(field)));
    }

    public static MethodHandle constructor(Constructor<?> constructor) {
        return find(
                constructor,
                () -> LOOKUP.unreflectConstructor(Reflection.opened(constructor))
                        .asFixedArity());
    }

    public static MethodHandle method(Method method) {
        return find(method, () -> LOOKUP.unreflect(Reflection.opened(method)).asFixedArity());
    }

    /** Of the type {@code (Object)boolean}. */
    public static MethodHandle isInstance(Class<?> type) {
        return find(
                        type,
                        () -> LOOKUP.findVirtual(
                                Class.class, "isInstance", MethodType.methodType(boolean.class, Object.class)))
                .bindTo(type);
    }

    private static MethodHandle find(Object member, Lookup lookup) {
        try {
            return lookup.find();
        } catch (ReflectiveOperationException e) {
            throw new MappingException("Cairn cannot reach " + member + "; open its package to Cairn", e);
        }
    }
}
