package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Classes with every kind of array, and the numbers that belong in them. */
final class Specimens {
    /** In a halo, a ghost row, spare room, or an array that is yet to be loaded. */
    private static final int UNUSED = -1;

    private Specimens() {}

    abstract static class Flat {
        @FieldArray
        boolean[] booleans;

        @FieldArray
        byte[] bytes;

        @FieldArray
        short[] shorts;

        @FieldArray
        char[] chars;

        @FieldArray
        int[] ints;

        @FieldArray
        long[] longs;

        @FieldArray
        float[] floats;

        @FieldArray
        @Finite
        double[] doubles;

        @FieldArray
        ByteBuffer byteBuffer;

        @FieldArray
        ShortBuffer shortBuffer;

        @FieldArray
        CharBuffer charBuffer;

        @FieldArray
        IntBuffer intBuffer;

        @FieldArray
        LongBuffer longBuffer;

        @FieldArray
        @Finite
        FloatBuffer floatBuffer;

        @FieldArray
        DoubleBuffer doubleBuffer;

        @FieldArray(components = 3)
        float[] last;

        @FieldArray(components = 2, componentsFirst = true)
        IntBuffer first;
    }

    @Checkpointed("grid")
    static class Grid extends Flat {
        @Decomposition
        Block region;
    }

    static final class Plane extends Grid {
        @FieldArray
        boolean[][] nested;

        @FieldArray(components = 2)
        double[][][] nestedLast;
    }

    static final class Volume extends Grid {
        @FieldArray
        long[][][] nested;

        @FieldArray(components = 2, componentsFirst = true)
        short[][][][] nestedFirst;
    }

    abstract static class Listed extends Flat {
        @FieldArray(components = 3)
        double[][] nestedLast;

        @FieldArray(components = 2, componentsFirst = true)
        char[][] nestedFirst;
    }

    @Checkpointed("mesh")
    static final class Mesh extends Listed {
        @Decomposition
        IndexMap region;
    }

    @Checkpointed("swarm")
    static final class Swarm extends Listed {
        @Decomposition
        Rows region;
    }

    @Checkpointed("table")
    static final class Table extends Listed {}

    abstract static class Sparse {
        @FieldArray(sparse = true)
        double[] doubles;

        @FieldArray(sparse = true, components = 2, componentsFirst = true)
        byte[] first;
    }

    @Checkpointed("sparse-grid")
    static final class SparseGrid extends Sparse {
        @Decomposition
        Block region;
    }

    @Checkpointed("sparse-mesh")
    static final class SparseMesh extends Sparse {
        @Decomposition
        IndexMap region;
    }

    /** The cells of an array in memory: for each, its index in the whole, or {@link #UNUSED}. */
    record Layout(Region region, long[] whole, long[] memory, long[] cells) {
        static Layout of(Block block) {
            long[] cells = new long[block.arrayLength()];
            Arrays.fill(cells, UNUSED);
            Boxes.forEachCell(block, (local, global) -> cells[local] = global);
            return new Layout(block, block.shape(), block.arrayShape(), cells);
        }

        static Layout of(IndexMap map, boolean withGhosts) {
            long[] cells = IntStream.range(0, map.count())
                    .mapToLong(row -> withGhosts || map.owns(row) ? map.index(row) : UNUSED)
                    .toArray();
            return new Layout(map, new long[] {map.total()}, new long[] {cells.length}, cells);
        }

        static Layout of(Rows rows, int spare) {
            long[] cells = LongStream.range(0, rows.count() + spare)
                    .map(row -> row < rows.count() ? rows.offset() + row : UNUSED)
                    .toArray();
            return new Layout(Rows.of(rows.count()), new long[] {rows.total()}, new long[] {cells.length}, cells);
        }

        Layout blank() {
            return new Layout(
                    region,
                    whole,
                    memory,
                    Arrays.stream(cells).map(cell -> UNUSED).toArray());
        }

        /** A function of each element's index in the dataset, which has no short period. */
        int[] numbers(int components, boolean first) {
            int each = Math.max(1, components);
            long total = Arrays.stream(whole).reduce(1, Math::multiplyExact);
            int[] numbers = new int[cells.length * each];
            for (int cell = 0; cell < cells.length; cell++) {
                for (int component = 0; component < each; component++) {
                    long index = first ? component * total + cells[cell] : cells[cell] * each + component;
                    numbers[first ? component * cells.length + cell : cell * each + component] =
                            cells[cell] == UNUSED ? UNUSED : (int) ((index * 7919 + 13) % 1_000_003);
                }
            }
            return numbers;
        }
    }

    static List<Field> arraysOf(Class<?> type) {
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .filter(field -> field.isAnnotationPresent(FieldArray.class))
                .toList();
    }

    static long[] withComponents(long[] shape, FieldArray array) {
        LongStream axis = array.components() == 0 ? LongStream.empty() : LongStream.of(array.components());
        return (array.componentsFirst()
                        ? LongStream.concat(axis, Arrays.stream(shape))
                        : LongStream.concat(Arrays.stream(shape), axis))
                .toArray();
    }

    static <T> T make(Class<T> type, Layout layout, Random random) throws ReflectiveOperationException {
        T specimen = type.getDeclaredConstructor().newInstance();
        if (type != Table.class) {
            (specimen instanceof Grid ? Grid.class : type)
                    .getDeclaredField("region")
                    .set(specimen, layout.region());
        }
        for (Field field : arraysOf(type)) {
            FieldArray array = field.getAnnotation(FieldArray.class);
            int[] numbers = layout.numbers(array.components(), array.componentsFirst());
            field.set(specimen, Forms.make(field.getType(), withComponents(layout.memory(), array), numbers, random));
        }
        return specimen;
    }

    static void assertHolds(Object specimen, Layout layout) throws IllegalAccessException {
        for (Field field : arraysOf(specimen.getClass())) {
            FieldArray array = field.getAnnotation(FieldArray.class);
            assertHolds(
                    field.get(specimen),
                    field.getType(),
                    layout.numbers(array.components(), array.componentsFirst()),
                    field + " on " + layout.region());
        }
    }

    static void assertHolds(Object array, Class<?> form, int[] numbers, String what) {
        Class<?> element = Forms.elementOf(form);
        assertThat(Objects.deepEquals(Forms.flatten(array, element), Forms.flat(element, numbers)))
                .as(what)
                .isTrue();
    }
}
