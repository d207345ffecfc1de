package dev.cairn.mapper.internal.types;

import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.BufferUnderflowException;
import java.nio.LongBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * {@link Random}, and a program's own generators, whose fields are primitives and arrays of them. The state is that of
 * {@code Random}, if it is one, and then each field: a number, or a length and that many numbers.
 */
record OpenGenerators(boolean isRandom, List<Field> fields) implements Generators.Family {
    private static final int NO_ARRAY = -1;

    /** Null if a part of the state is out of reach. */
    static @Nullable OpenGenerators of(Class<?> type) {
        Class<?> base = type;
        while (!Reflection.isJdk(base)) {
            base = base.getSuperclass();
        }
        List<Field> fields = Reflection.fields(type)
                .filter(field ->
                        !Reflection.isJdk(field.getDeclaringClass()) && !Modifier.isStatic(field.getModifiers()))
                .sorted(Comparator.comparing(Field::getName))
                .toList();
        boolean plain = fields.stream()
                .map(Field::getType)
                .allMatch(each -> each.isPrimitive()
                        || (each.isArray() && each.getComponentType().isPrimitive()));
        if (!plain || type.isHidden() || type.isRecord() || (base != Random.class && base != Object.class)) {
            return null;
        }
        fields.forEach(Reflection::opened);
        Instances.maker(type, false);
        return new OpenGenerators(base == Random.class, fields);
    }

    @Override
    public long[] save(Object generator) {
        LongStream.Builder state = LongStream.builder();
        if (isRandom) {
            LongStream.of(RandomState.of((Random) generator).words()).forEach(state);
        }
        for (Field field : fields) {
            Object value = Reflection.get(field, generator);
            if (field.getType().isPrimitive()) {
                Object one = Array.newInstance(field.getType(), 1);
                Array.set(one, 0, value);
                state.add(Cells.of(one, "").bits(0));
            } else if (value == null) {
                state.add(NO_ARRAY);
            } else {
                Cells cells = Cells.of(value, "");
                state.add(cells.length());
                LongStream.range(0, cells.length()).map(cells::bits).forEach(state);
            }
        }
        return state.build().toArray();
    }

    @Override
    public void restore(Object generator, long[] state) {
        LongBuffer in = LongBuffer.wrap(state);
        try {
            if (isRandom) {
                new RandomState(in.get(), in.get() != 0, Double.longBitsToDouble(in.get())).restore((Random) generator);
            }
            fields.forEach(field -> restore(field, generator, in));
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw changed(generator);
        }
        if (in.hasRemaining()) {
            throw changed(generator);
        }
    }

    private static void restore(Field field, Object generator, LongBuffer in) {
        ElementType type = Objects.requireNonNull(ElementType.of(field.getType()));
        long first = in.get();
        Object value = field.getType().isPrimitive() ? type.box(first) : null;
        if (value == null && first != NO_ARRAY) {
            value = Array.newInstance(type.primitive(), (int) Objects.checkIndex(first, in.remaining() + 1L));
            Cells cells = Cells.of(value, "");
            LongStream.range(0, first).forEach(index -> cells.setBits(index, in.get()));
        }
        Reflection.set(field, generator, value);
    }

    private static SchemaException changed(Object generator) {
        return new SchemaException("The stored state of a "
                + generator.getClass().getName() + " does not fit its fields; declare them as they were stored");
    }

    @Override
    public Object create(Class<?> type, long seed) {
        if (type == Random.class) {
            return new Random(seed);
        }
        try {
            return Instances.maker(type, false).invoke();
        } catch (Throwable e) {
            throw Reflection.failure("The constructor of " + Reflection.nameOf(type), e);
        }
    }
}
