package dev.cairn.mapper.internal.types;

import dev.cairn.api.MappingException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes objects whose fields a load then sets. */
public final class Instances {
    /** Null where the module {@code jdk.unsupported} is absent, as it may be on the module path. */
    private static final @Nullable MethodHandle ALLOCATE = allocator();

    private Instances() {}

    private static @Nullable MethodHandle allocator() {
        try {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Object instance =
                    Reflection.opened(unsafe.getDeclaredField("theUnsafe")).get(null);
            return MethodHandles.publicLookup()
                    .findVirtual(unsafe, "allocateInstance", MethodType.methodType(Object.class, Class.class))
                    .bindTo(instance);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    /**
     * A handle of the type {@code ()Object}. A constructor may count objects or draw random numbers, so it runs only if it
     * is needed.
     *
     * @param initialised whether some field gets no value from the load, and so should get that of its initialiser
     */
    public static MethodHandle maker(Class<?> type, boolean initialised) {
        Constructor<?> plain = Stream.of(type.getDeclaredConstructors())
                .filter(constructor -> constructor.getParameterCount() == 0)
                .findAny()
                .orElse(null);
        if (ALLOCATE != null && (plain == null || !initialised)) {
            return ALLOCATE.bindTo(type);
        }
        if (plain == null) {
            throw new MappingException("Cairn cannot create " + Reflection.nameOf(type)
                    + "; give it a constructor without parameters, or add \"requires jdk.unsupported\" to its module");
        }
        return Handles.constructor(plain).asType(MethodType.methodType(Object.class));
    }
}
