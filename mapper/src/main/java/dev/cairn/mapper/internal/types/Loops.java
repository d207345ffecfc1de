package dev.cairn.mapper.internal.types;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Makes the loops that move values between arrays and objects, with no reflection or boxing. An array of references is an {@code Object[]}. */
public final class Loops {
    /** Stands in an array where there is no value at all: in a halo, below a null, or for a field of another subclass. */
    public static final Object ABSENT = new Absent();

    private static final class Absent {}

    private static final MethodType STEP = MethodType.methodType(void.class, Object.class, Object.class, int.class);

    /** Kept with the class that they serve, so that they go when it does. */
    private static final ClassValue<Map<Object, Loop>> CACHE = new ClassValue<>() {
        @Override
        protected Map<Object, Loop> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private Loops() {}

    /** From objects to the value of whichever of the fields each has, as {@code type}; zero or {@link #ABSENT} if it has none. */
    public static Loop get(List<Field> fields, Class<?> type) {
        return cached(fields.get(0).getDeclaringClass(), List.of(List.copyOf(fields), type), () -> {
            MethodHandle any = none(type);
            for (Field field : fields) {
                any = MethodHandles.guardWithTest(
                        Handles.isInstance(field.getDeclaringClass()),
                        Handles.getter(field).asType(any.type()),
                        any);
            }
            return map(any);
        });
    }

    /** From boxes to primitives, with zero for anything else. */
    public static Loop unbox(Class<?> primitive) {
        return cached(primitive, "unbox", () -> {
            MethodHandle none = none(primitive);
            Class<?> box = none.type().wrap().returnType();
            return map(MethodHandles.guardWithTest(
                    Handles.isInstance(box), MethodHandles.identity(primitive).asType(none.type()), none));
        });
    }

    public static Loop box(Class<?> primitive) {
        return cached(
                primitive,
                "box",
                () -> map(MethodHandles.identity(primitive).asType(MethodType.methodType(Object.class, primitive))));
    }

    /** From values into a field of the objects. */
    public static Loop set(Field field) {
        return cached(field.getDeclaringClass(), field, () -> {
            MethodHandle setter = Handles.setter(field);
            setter = setter.asType(setter.type().erase());
            return pair(MethodHandles.collectArguments(setter, 0, MethodHandles.arrayElementGetter(Object[].class)));
        });
    }

    /** From nothing to new objects. See {@link Instances#maker}. */
    public static Loop allocate(Class<?> type, boolean initialised) {
        return cached(type, initialised, () -> create(Instances.maker(type, initialised)));
    }

    /** From an array with an array for each component, to records. */
    public static Loop construct(Class<?> record) {
        return cached(record, "construct", () -> create(Handles.constructor(Reflection.canonicalConstructor(record))));
    }

    private static MethodHandle none(Class<?> type) {
        MethodHandle constant =
                type.isPrimitive() ? MethodHandles.zero(type) : MethodHandles.constant(Object.class, ABSENT);
        return MethodHandles.dropArguments(constant, 0, Object.class);
    }

    /** {@code to[i] = function(from[i])}. */
    private static MethodHandle map(MethodHandle function) {
        MethodHandle store =
                MethodHandles.arrayElementSetter(function.type().returnType().arrayType());
        return pair(MethodHandles.filterArguments(store, 2, function));
    }

    /** Turns a handle of {@code (to, i, value)} into a step that takes the value from {@code from[i]}. */
    private static MethodHandle pair(MethodHandle store) {
        MethodHandle load =
                MethodHandles.arrayElementGetter(store.type().parameterType(2).arrayType());
        return step(MethodHandles.collectArguments(store, 2, load));
    }

    /** Takes a handle of {@code (to, i, from, i)}. */
    private static MethodHandle step(MethodHandle both) {
        return MethodHandles.permuteArguments(both.asType(both.type().erase()), STEP, 1, 2, 0, 2);
    }

    private static MethodHandle create(MethodHandle constructor) {
        MethodType erased = constructor.type().erase();
        MethodHandle call = MethodHandles.dropArguments(
                constructor.asType(erased), erased.parameterCount(), Object[].class, int.class);
        for (int argument = erased.parameterCount() - 1; argument >= 0; argument--) {
            Class<?> array = erased.parameterType(argument).arrayType();
            MethodHandle column = MethodHandles.insertArguments(
                            MethodHandles.arrayElementGetter(Object[].class), 1, argument)
                    .asType(MethodType.methodType(array, Object[].class));
            call = MethodHandles.foldArguments(
                    call, argument, MethodHandles.filterArguments(MethodHandles.arrayElementGetter(array), 0, column));
        }
        return step(MethodHandles.collectArguments(MethodHandles.arrayElementSetter(Object[].class), 2, call));
    }

    private static Loop cached(Class<?> owner, Object key, Supplier<MethodHandle> step) {
        return CACHE.get(owner).computeIfAbsent(key, unused -> define(step.get()));
    }

    private static Loop define(MethodHandle step) {
        try (InputStream template = Objects.requireNonNull(Loops.class.getResourceAsStream("LoopTemplate.class"))) {
            return (Loop) MethodHandles.lookup()
                    .defineHiddenClassWithClassData(template.readAllBytes(), step, true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("Cairn cannot copy its own class LoopTemplate", e);
        }
    }
}
