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
import org.jspecify.annotations.Nullable;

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

    /** The index after the run of values from {@code start} on that have one class. A null is a run by itself. */
    public static int endOfClass(@Nullable Object[] values, int start, int count) {
        Object first = values[start];
        Class<?> type = first == null ? null : first.getClass();
        for (int i = start + 1; i < count; i++) {
            Object value = values[i];
            if (value == null || value.getClass() != type) {
                return i;
            }
        }
        return count;
    }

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

    /** From objects to an array with an array for each of their primitive fields; zeros for whatever is no such object. */
    public static Loop spread(Class<?> type, List<Field> fields) {
        return cached(type, List.of("spread", fields), () -> {
            MethodType form = MethodType.methodType(void.class, Object[].class, int.class, Object.class);
            MethodHandle values = MethodHandles.empty(form);
            MethodHandle zeros = values;
            for (int number = 0; number < fields.size(); number++) {
                Class<?> primitive = fields.get(number).getType();
                MethodHandle store = MethodHandles.filterArguments(
                        MethodHandles.arrayElementSetter(primitive.arrayType()), 0, column(number, primitive));
                MethodHandle zero = none(primitive);
                values = MethodHandles.foldArguments(
                        values,
                        MethodHandles.filterArguments(
                                store, 2, Handles.getter(fields.get(number)).asType(zero.type())));
                zeros = MethodHandles.foldArguments(zeros, MethodHandles.filterArguments(store, 2, zero));
            }
            MethodHandle test = MethodHandles.dropArguments(Handles.isInstance(type), 0, Object[].class, int.class);
            return step(MethodHandles.collectArguments(
                    MethodHandles.guardWithTest(test, values, zeros),
                    2,
                    MethodHandles.arrayElementGetter(Object[].class)));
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

    /** From an array with an array for each of the fields, to new objects. See {@link Instances#maker}. */
    public static Loop allocate(Class<?> type, List<Field> fields, boolean initialised) {
        return cached(type, List.of(fields, initialised), () -> {
            MethodHandle filled =
                    MethodHandles.dropArguments(MethodHandles.identity(Object.class), 1, Object[].class, int.class);
            for (int number = fields.size() - 1; number >= 0; number--) {
                MethodHandle setter = Handles.setter(fields.get(number));
                MethodType erased = setter.type().erase();
                filled = MethodHandles.foldArguments(
                        filled,
                        MethodHandles.collectArguments(
                                setter.asType(erased), 1, cell(number, erased.parameterType(1))));
            }
            return create(MethodHandles.foldArguments(filled, Instances.maker(type, initialised)));
        });
    }

    /** From an array with an array for each component, to records. */
    public static Loop construct(Class<?> record) {
        return cached(record, "construct", () -> {
            MethodHandle constructor = Handles.constructor(Reflection.canonicalConstructor(record));
            MethodType erased = constructor.type().erase();
            MethodHandle call = MethodHandles.dropArguments(
                    constructor.asType(erased), erased.parameterCount(), Object[].class, int.class);
            for (int number = erased.parameterCount() - 1; number >= 0; number--) {
                call = MethodHandles.foldArguments(call, number, cell(number, erased.parameterType(number)));
            }
            return create(call);
        });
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
        MethodHandle load = MethodHandles.arrayElementGetter(
                function.type().parameterType(0).arrayType());
        return step(MethodHandles.collectArguments(store, 2, MethodHandles.filterReturnValue(load, function)));
    }

    /** Takes a handle of {@code (to, i, from, i)}. */
    private static MethodHandle step(MethodHandle both) {
        return MethodHandles.permuteArguments(both.asType(both.type().erase()), STEP, 1, 2, 0, 2);
    }

    /** {@code (columns, i) -> columns[number][i]}. */
    private static MethodHandle cell(int number, Class<?> type) {
        return MethodHandles.filterArguments(
                MethodHandles.arrayElementGetter(type.arrayType()), 0, column(number, type));
    }

    private static MethodHandle column(int number, Class<?> type) {
        return MethodHandles.insertArguments(MethodHandles.arrayElementGetter(Object[].class), 1, number)
                .asType(MethodType.methodType(type.arrayType(), Object[].class));
    }

    /** {@code to[i] = maker(from, i)}. */
    private static MethodHandle create(MethodHandle maker) {
        return step(MethodHandles.collectArguments(MethodHandles.arrayElementSetter(Object[].class), 2, maker));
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
