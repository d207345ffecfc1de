package dev.cairn.api.internal.geometry;

import dev.cairn.api.Block;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds which of some blocks has a cell, by a tree of bounding boxes. */
public final class BoxTree {
    private record Box(long[] low, long[] high, int number) {}

    private final long[] low;
    private final long[] high;
    private final int number;
    private final @Nullable BoxTree[] halves = new BoxTree[2];

    private BoxTree(List<Box> boxes, int axes) {
        low = new long[axes];
        high = new long[axes];
        Arrays.setAll(
                low,
                axis -> boxes.stream().mapToLong(box -> box.low[axis]).min().orElse(0));
        Arrays.setAll(
                high,
                axis -> boxes.stream().mapToLong(box -> box.high[axis]).max().orElse(0));
        number = boxes.size() == 1 ? boxes.get(0).number : -1;
        if (boxes.size() > 1) {
            int widest = IntStream.range(0, axes)
                    .boxed()
                    .max(Comparator.comparingLong(axis -> spread(boxes, axis)))
                    .orElseThrow();
            List<Box> sorted = boxes.stream()
                    .sorted(Comparator.comparingLong(box -> box.low[widest]))
                    .toList();
            halves[0] = new BoxTree(sorted.subList(0, sorted.size() / 2), axes);
            halves[1] = new BoxTree(sorted.subList(sorted.size() / 2, sorted.size()), axes);
        }
    }

    private long spread(List<Box> boxes, int axis) {
        return boxes.stream().mapToLong(box -> box.low[axis]).max().orElseThrow() - low[axis];
    }

    /** Blocks are known by their place in the list. One that is null, or has other axes than the first, has no cell. */
    public static BoxTree of(List<? extends @Nullable Block> blocks) {
        List<Box> boxes = new ArrayList<>();
        for (int number = 0; number < blocks.size(); number++) {
            Block block = blocks.get(number);
            if (block != null
                    && !block.isEmpty()
                    && (boxes.isEmpty() || boxes.get(0).low.length == block.size().length)) {
                long[] high = block.offset();
                Arrays.setAll(high, axis -> high[axis] + block.size()[axis]);
                boxes.add(new Box(block.offset(), high, number));
            }
        }
        return new BoxTree(boxes, boxes.isEmpty() ? 1 : boxes.get(0).low.length);
    }

    /** The number of a block that has the cell, or -1. */
    public int find(long[] cell) {
        if (cell.length != low.length) {
            return -1;
        }
        for (int axis = 0; axis < low.length; axis++) {
            if (cell[axis] < low[axis] || cell[axis] >= high[axis]) {
                return -1;
            }
        }
        int found = number;
        for (BoxTree half : halves) {
            found = found < 0 && half != null ? half.find(cell) : found;
        }
        return found;
    }
}
