package dev.cairn.cli.diff;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts an array into boxes that fit in memory and, as far as they can, take whole chunks of both files. */
final class Tiles {
    static final int MAX_CELLS = 1 << 20;

    /** A read keeps a record for each chunk that it touches. */
    private static final int MAX_CHUNKS = 4096;

    private final long[] shape;
    private final long[] tile;
    private final SortedSet<long[]> marked = new TreeSet<>(Arrays::compare);

    /** With {@code scattered}, boxes stay as small as the chunks, as most cells around them are absent. */
    Tiles(long[] shape, long[] chunkA, long[] chunkB, boolean scattered) {
        this.shape = shape.clone();
        tile = new long[shape.length];
        Arrays.setAll(tile, axis -> Math.max(1, Math.min(shape[axis], Math.max(chunkA[axis], chunkB[axis]))));
        double budget = Math.max(1, Math.min(MAX_CELLS, MAX_CHUNKS * Math.min(cells(chunkA), cells(chunkB))));
        while (cells(tile) > budget) {
            int longest = IntStream.range(0, tile.length)
                    .boxed()
                    .max(Comparator.comparingLong(axis -> tile[axis]))
                    .orElseThrow();
            tile[longest] -= tile[longest] / 2;
        }
        for (int axis = tile.length - 1; axis >= 0 && !scattered; axis--) {
            tile[axis] = Math.max(1, Math.min(shape[axis], tile[axis] * (long) (budget / cells(tile))));
        }
    }

    /** As a double, since a sparse array may have more cells than a long can count. */
    static double cells(long[] shape) {
        return Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
    }

    /** Hands over every box of the array. */
    void forAll(Consumer<Block> action) {
        forCorners(new long[shape.length], shape, corner -> action.accept(boxAt(corner)));
    }

    /** Marks the boxes that a region touches. It lacks the component axis, if the array has one. */
    void mark(Region region, int componentAxis) {
        if (region instanceof Block block) {
            mark(block.offset(), block.size(), componentAxis);
        } else if (region instanceof Rows rows) {
            mark(new long[] {rows.offset()}, new long[] {rows.count()}, componentAxis);
        } else if (region instanceof IndexMap map) {
            IntStream.range(0, map.count())
                    .filter(map::owns)
                    .forEach(row -> mark(new long[] {map.index(row)}, new long[] {1}, componentAxis));
        }
    }

    private void mark(long[] offset, long[] size, int componentAxis) {
        long[] from = new long[shape.length];
        long[] to = shape.clone();
        for (int axis = 0, given = 0; axis < shape.length; axis++) {
            if (axis != componentAxis) {
                from[axis] = offset[given] - offset[given] % tile[axis];
                to[axis] = offset[given] + size[given];
                given++;
            }
        }
        forCorners(from, to, corner -> marked.add(corner.clone()));
    }

    Stream<Block> marked() {
        return marked.stream().map(this::boxAt);
    }

    private Block boxAt(long[] corner) {
        long[] size = new long[shape.length];
        Arrays.setAll(size, axis -> Math.min(tile[axis], shape[axis] - corner[axis]));
        return Block.of(shape, corner, size);
    }

    private void forCorners(long[] from, long[] to, Consumer<long[]> action) {
        if (IntStream.range(0, from.length).anyMatch(axis -> from[axis] >= to[axis])) {
            return;
        }
        long[] corner = from.clone();
        int axis;
        do {
            action.accept(corner);
            for (axis = corner.length - 1; axis >= 0 && to[axis] - corner[axis] <= tile[axis]; axis--) {
                corner[axis] = from[axis];
            }
            if (axis >= 0) {
                corner[axis] += tile[axis];
            }
        } while (axis >= 0);
    }
}
