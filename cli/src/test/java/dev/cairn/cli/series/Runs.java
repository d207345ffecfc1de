package dev.cairn.cli.series;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.Session;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Writes the checkpoints that the tests join. */
final class Runs {
    private Runs() {}

    /** Commits once for each of the steps 1 to {@code count}. */
    static void write(Cairn.Builder settings, int count, BiConsumer<Session, Integer> step) {
        try (Session session = settings.build().openSession()) {
            for (int i = 1; i <= count; i++) {
                session.begin();
                step.accept(session, i);
                session.commit();
            }
        }
    }

    static void write(Path directory, int count, BiConsumer<Session, Integer> step) {
        write(Cairn.builder().directory(directory), count, step);
    }

    static Block whole(long... shape) {
        return Block.of(shape, new long[shape.length], shape);
    }

    /** Writes an array whose cells count up from 100 times the step. */
    static void ramp(Session session, String path, int step, long... shape) {
        session.write(path, whole(shape), ramp(step, whole(shape).arrayLength()));
    }

    static double[] ramp(int step, int length) {
        return IntStream.range(0, length).mapToDouble(cell -> 100 * step + cell).toArray();
    }

    static void everyType(Session session, String group) {
        Block block = whole(1, 2);
        session.write(group + "/boolean", block, new boolean[] {true, false});
        session.write(group + "/byte", block, new byte[] {-1, 2});
        session.write(group + "/short", block, new short[] {-1, 2});
        session.write(group + "/char", block, new char[] {60_000, 2});
        session.write(group + "/int", block, new int[] {-1, 2});
        session.write(group + "/long", block, new long[] {-1, 1L << 60});
        session.write(group + "/float", block, new float[] {-1, 2.5f});
        session.write(group + "/double", block, new double[] {-1, 2.5});
    }

    @Checkpointed("flow")
    static final class Flow {
        @Decomposition
        @Axes({"y", "x"})
        final Block plane = whole(2, 3);

        @Decomposition
        final Block box = whole(2, 3, 4);

        @Decomposition
        final Block line = whole(3);

        @FieldArray(on = "line")
        final double[] x = {0.5, 1.5, 4};

        @FieldArray(on = "plane", units = "K")
        double[] heat = new double[6];

        @FieldArray(on = "plane", components = 2)
        double[] wind = new double[12];

        @FieldArray(on = "box", components = 3, componentsFirst = true)
        double[] velocity = new double[72];

        @FieldArray(on = "box", components = 4)
        double[] species = new double[96];

        @Attribute
        float time;

        /** Writes a checkpoint for each time. */
        static void run(Path directory, float... times) {
            Flow flow = new Flow();
            write(directory, times.length, (session, step) -> {
                session.persist(flow);
                flow.time = times[step - 1];
                flow.heat = ramp(step, 6);
                flow.wind = ramp(step, 12);
                flow.velocity = ramp(step, 72);
                flow.species = ramp(step, 96);
            });
        }
    }
}
