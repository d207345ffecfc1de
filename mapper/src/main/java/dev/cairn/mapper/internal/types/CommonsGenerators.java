package dev.cairn.mapper.internal.types;

import dev.cairn.api.MappingException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The generators of Apache Commons RNG, which Cairn does not depend on. Their state is bytes; its first number here is their count. */
record CommonsGenerators(Method saveState, Method getState, Constructor<?> newState, Method restoreState)
        implements Generators.Family {
    private static final String PACKAGE = "org.apache.commons.rng.";
    private static final int SEED_WORDS = 128;

    static boolean isProvider(Class<?> type) {
        return Reflection.hierarchy(type).stream()
                .anyMatch(each -> each.getName().equals(PACKAGE + "UniformRandomProvider"));
    }

    /** Null for one that cannot be restored, and for the one whose state is a serialized Java object. */
    static @Nullable CommonsGenerators of(Class<?> type) {
        try {
            Class<?> restorable =
                    Class.forName(PACKAGE + "RestorableUniformRandomProvider", false, type.getClassLoader());
            Method save = restorable.getMethod("saveState");
            Class<?> state = Class.forName(PACKAGE + "core.RandomProviderDefaultState", false, type.getClassLoader());
            return restorable.isAssignableFrom(type) && !type.getSimpleName().equals("JDKRandom")
                    ? new CommonsGenerators(
                            save,
                            state.getMethod("getState"),
                            state.getConstructor(byte[].class),
                            restorable.getMethod("restoreState", save.getReturnType()))
                    : null;
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    @Override
    public long[] save(Object generator) {
        try {
            byte[] bytes = (byte[]) getState.invoke(saveState.invoke(generator));
            long[] words = new long[1 + (bytes.length + 7) / 8];
            words[0] = bytes.length;
            ByteBuffer.wrap(Arrays.copyOf(bytes, 8 * (words.length - 1)))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .get(words, 1, words.length - 1);
            return words;
        } catch (ReflectiveOperationException e) {
            throw Reflection.failure(
                    "Saving the state of a " + generator.getClass().getName(), e);
        }
    }

    @Override
    public void restore(Object generator, long[] state) {
        ByteBuffer bytes = ByteBuffer.allocate(8 * (state.length - 1)).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(state, 1, state.length - 1);
        try {
            restoreState.invoke(
                    generator, newState.newInstance((Object) Arrays.copyOf(bytes.array(), Math.toIntExact(state[0]))));
        } catch (ReflectiveOperationException e) {
            throw Reflection.failure(
                    "Restoring the state of a " + generator.getClass().getName(), e);
        }
    }

    /** Each has a public constructor that takes a seed of its own type. */
    @Override
    public Object create(Class<?> type, long seed) {
        SplittableRandom source = new SplittableRandom(seed);
        for (Object value : List.of(
                source.longs(SEED_WORDS).toArray(),
                source.ints(SEED_WORDS).toArray(),
                source.nextLong(),
                source.nextInt())) {
            for (Constructor<?> constructor : type.getConstructors()) {
                if (List.of(constructor.getParameterTypes()).equals(List.of(value.getClass()))) {
                    return Reflection.construct(constructor, new Object[] {value});
                }
            }
        }
        throw new MappingException("Cairn cannot create a " + type.getName()
                + "; give it a public constructor that takes a long[] as its seed");
    }
}
