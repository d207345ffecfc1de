package dev.cairn.session;

import dev.cairn.api.Block;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Random partitions of a shape, and a walk over the cells of a block, for the tests. */
public final class Boxes {
    public interface CellVisitor {
        /** Takes an owned cell's index in the block's array, and its row-major index in the whole. */
        void visit(int local, long global);
    }

    private Boxes() {}

    /** Cuts a shape into at most {@code count} uneven boxes, some of them with a halo. */
    public static List<Block> partition(long[] shape, int count, Random random) {
        List<Block> boxes = new ArrayList<>(List.of(Block.of(shape, new long[shape.length], shape)));
        for (int cut = 1; cut < count; cut++) {
            Block box = boxes.remove(random.nextInt(boxes.size()));
            int axis = random.nextInt(shape.length);
            long[] offset = box.offset();
            long[] size = box.size();
            if (size[axis] > 1) {
                long whole = size[axis];
                size[axis] = 1 + random.nextLong(whole - 1);
                boxes.add(Block.of(shape, offset, size));
                offset[axis] += size[axis];
                size[axis] = whole - size[axis];
            }
            boxes.add(Block.of(shape, offset, size));
        }
        int widest = shape.length > 3 ? 1 : 2;
        boxes.replaceAll(box -> random.nextBoolean()
                ? box
                : box.withGhosts(
                        random.ints(shape.length, 0, widest + 1).toArray(),
                        random.ints(shape.length, 0, widest).toArray()));
        return boxes;
    }

    /** Tiles a shape with boxes of one size, in row-major order. Those at the far edges may be smaller. */
    public static List<Block> grid(long[] shape, long[] box) {
        List<Block> boxes = new ArrayList<>();
        long[] offset = new long[shape.length];
        while (offset[0] < shape[0]) {
            long[] size = new long[shape.length];
            Arrays.setAll(size, axis -> Math.min(box[axis], shape[axis] - offset[axis]));
            boxes.add(Block.of(shape, offset, size));
            int axis = shape.length - 1;
            for (; axis > 0 && offset[axis] + box[axis] >= shape[axis]; axis--) {
                offset[axis] = 0;
            }
            offset[axis] += box[axis];
        }
        return boxes;
    }

    /** Deals items to ranks at random, in any order. A rank may get none. */
    public static <T> List<List<T>> deal(List<T> items, int ranks, Random random) {
        List<List<T>> hands =
                Stream.<List<T>>generate(ArrayList::new).limit(ranks).toList();
        items.forEach(item -> hands.get(random.nextInt(ranks)).add(item));
        hands.forEach(hand -> Collections.shuffle(hand, random));
        return hands;
    }

    public static void forEachCell(Block block, CellVisitor visitor) {
        walk(block.shape(), block.offset(), block.size(), block.arrayShape(), block.lowGhosts(), 0, 0, 0, visitor);
    }

    private static void walk(
            long[] shape,
            long[] offset,
            long[] size,
            long[] memory,
            int[] low,
            int axis,
            long local,
            long global,
            CellVisitor visitor) {
        if (axis == shape.length - 1) {
            int first = (int) (local * memory[axis] + low[axis]);
            long start = global * shape[axis] + offset[axis];
            for (int i = 0, count = (int) size[axis]; i < count; i++) {
                visitor.visit(first + i, start + i);
            }
            return;
        }
        for (long i = 0; i < size[axis]; i++) {
            walk(
                    shape,
                    offset,
                    size,
                    memory,
                    low,
                    axis + 1,
                    local * memory[axis] + low[axis] + i,
                    global * shape[axis] + offset[axis] + i,
                    visitor);
        }
    }
}
