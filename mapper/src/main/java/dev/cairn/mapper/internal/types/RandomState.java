package dev.cairn.mapper.internal.types;

import dev.cairn.api.MappingException;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.math.BigInteger;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * The state of a {@link Random}. The JDK shows it only to serialization, so streams that store nothing ask for it and give it.
 *
 * @param pending whether {@code nextGaussian()} holds the second number of a pair
 */
record RandomState(long seed, boolean pending, double gaussian) {
    // The generator's Javadoc fixes these.
    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long ADDEND = 0xB;
    private static final long MASK = (1L << 48) - 1;

    private static final long INVERSE = BigInteger.valueOf(MULTIPLIER)
            .modInverse(BigInteger.valueOf(MASK + 1))
            .longValue();
    private static final int MAX_STEPS_BACK = 1 << 26;

    /** Null where the module {@code jdk.unsupported} is absent, as it may be on the module path. */
    private static final @Nullable MethodHandle READ_OBJECT = readObject();

    private static @Nullable MethodHandle readObject() {
        try {
            Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
            return (MethodHandle) factory.getMethod("readObjectForSerialization", Class.class)
                    .invoke(factory.getMethod("getReflectionFactory").invoke(null), Random.class);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    static RandomState of(Random random) {
        try {
            Map<String, Object> fields = SerialFields.of(random);
            boolean pending = (Boolean) Objects.requireNonNull(fields.get("haveNextNextGaussian"));
            return new RandomState(
                    (Long) Objects.requireNonNull(fields.get("seed")),
                    pending,
                    pending ? (Double) Objects.requireNonNull(fields.get("nextNextGaussian")) : 0);
        } catch (IOException e) {
            throw Reflection.failure(
                    "Reading the state of a " + random.getClass().getName(), e);
        }
    }

    long[] words() {
        return new long[] {seed, pending ? 1 : 0, Double.doubleToRawLongBits(gaussian)};
    }

    void restore(Random random) {
        if (READ_OBJECT == null || (!pending && random.getClass() == Random.class)) {
            replay(random);
            return;
        }
        try {
            READ_OBJECT.invoke(
                    random,
                    SerialFields.giving(
                            Map.of("seed", seed, "haveNextNextGaussian", pending, "nextNextGaussian", gaussian)));
        } catch (Throwable e) {
            throw Reflection.failure(
                    "Restoring the state of a " + random.getClass().getName(), e);
        }
    }

    /** With public methods alone: goes back to where the pending number was drawn, draws it again, and goes on from there. */
    private void replay(Random random) {
        long start = seed;
        Random probe = new Random();
        for (int steps = 0; pending && steps < MAX_STEPS_BACK && !drawsPending(probe, start); steps++) {
            start = (start - ADDEND) * INVERSE & MASK;
        }
        random.setSeed(start ^ MULTIPLIER);
        if (pending) {
            random.nextGaussian();
            long at = of(random).seed;
            for (int steps = 0; at != seed && steps < MAX_STEPS_BACK; steps++, at = (at * MULTIPLIER + ADDEND) & MASK) {
                random.nextInt();
            }
        }
        if ((pending || random.getClass() != Random.class) && !equals(of(random))) {
            throw new MappingException(
                    "Cairn cannot restore the state of a " + random.getClass().getName()
                            + " with the modules that are loaded; add \"requires jdk.unsupported\" to the program's module");
        }
    }

    private boolean drawsPending(Random probe, long start) {
        probe.setSeed(start ^ MULTIPLIER);
        probe.nextGaussian();
        return probe.nextGaussian() == gaussian;
    }
}
