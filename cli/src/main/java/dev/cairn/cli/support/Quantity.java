package dev.cairn.cli.support;

import dev.cairn.api.Block;
import dev.cairn.api.CellType;
import dev.cairn.api.CheckpointReader;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One number for each row: an array of one axis, or one component of an array of two.
 *
 * @param componentAxis -1 for an array of one axis
 */
public record Quantity(String array, Class<?> type, List<Long> shape, int componentAxis, long component) {
    private static final int MOST_COMPONENTS = 100;

    /** One for each component; none if the array is no column of numbers. */
    public static List<Quantity> allOf(CheckpointReader reader, String array) {
        List<Long> shape = Arrays.stream(reader.shape(array)).boxed().toList();
        int axis = shape.size() == 1 ? -1 : reader.componentAxis(array).orElse(1);
        long components = axis < 0 ? 1 : shape.get(axis);
        if (shape.size() > 2 || components > MOST_COMPONENTS || reader.cellType(array) != CellType.NUMBERS) {
            return List.of();
        }
        Class<?> type = reader.elementType(array);
        return LongStream.range(0, components)
                .mapToObj(each -> new Quantity(array, type, shape, axis, each))
                .toList();
    }

    /** The number of rows. */
    public long count() {
        return shape.get(componentAxis == 0 ? 1 : 0);
    }

    /** The cells of some rows. */
    public Block rows(long first, long count) {
        long[] offset = new long[shape.size()];
        long[] size = new long[shape.size()];
        Arrays.setAll(offset, axis -> axis == componentAxis ? component : first);
        Arrays.setAll(size, axis -> axis == componentAxis ? 1 : count);
        return Block.of(shape.stream().mapToLong(Long::longValue).toArray(), offset, size);
    }

    /** Such as {@code velocity:1}, within a group. */
    public String nameIn(String group) {
        return array.substring(group.length() + 1) + (componentAxis < 0 ? "" : ":" + component);
    }
}
