package dev.cairn.session.simulation;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Draws and changes decompositions. */
final class Regions {
    /** A block and the rank that has it. */
    record Owned(int rank, Block block) {}

    private Regions() {}

    /** One block for each rank, which may be empty. */
    static List<Owned> oneEach(SplittableRandom random, long[] shape, int ranks) {
        List<Block> blocks = cut(random, shape, ranks);
        int first = random.nextInt(ranks);
        return IntStream.range(0, ranks)
                .mapToObj(rank -> new Owned(rank, blocks.get((first + rank) % ranks)))
                .toList();
    }

    /** Any number of blocks for each rank, none of them empty. */
    static List<Owned> scattered(SplittableRandom random, long[] shape, int ranks) {
        return cut(random, shape, 1 + random.nextInt(2 * ranks)).stream()
                .filter(block -> !block.isEmpty())
                .map(block -> new Owned(random.nextInt(ranks), block))
                .toList();
    }

    /** The same blocks, of which two have changed hands. The other ranks see no change. */
    static List<Owned> swapTwo(SplittableRandom random, List<Owned> blocks) {
        List<Owned> swapped = new ArrayList<>(blocks);
        int one = random.nextInt(blocks.size());
        int other = random.nextInt(blocks.size());
        swapped.set(one, new Owned(blocks.get(one).rank, blocks.get(other).block));
        swapped.set(other, new Owned(blocks.get(other).rank, blocks.get(one).block));
        return swapped;
    }

    private static List<Block> cut(SplittableRandom random, long[] shape, int count) {
        List<Block> blocks = new ArrayList<>();
        if (random.nextInt(3) == 0) {
            IntStream.range(0, count).forEach(part -> blocks.add(Block.split(shape, count, part)));
        } else {
            blocks.add(Block.split(shape, 1, 0));
        }
        while (blocks.size() < count) {
            Block block = blocks.remove(random.nextInt(blocks.size()));
            int axis = random.nextInt(shape.length);
            long[] offset = block.offset();
            long[] size = block.size();
            size[axis] = random.nextLong(size[axis] + 1);
            blocks.add(Block.of(shape, offset, size));
            offset[axis] += size[axis];
            size[axis] = block.size()[axis] - size[axis];
            blocks.add(Block.of(shape, offset, size));
        }
        int ghosts = random.nextInt(3) / 2;
        return blocks.stream().map(block -> block.withGhosts(ghosts)).toList();
    }

    /** An index map for each rank, of runs of rows, some out of order, and a few ghost rows. */
    static List<IndexMap> indexMaps(SplittableRandom random, int total, int ranks) {
        List<LongStream.Builder> rows =
                IntStream.range(0, ranks).mapToObj(rank -> LongStream.builder()).toList();
        int longestRun = Math.max(2, total >> random.nextInt(10));
        for (int row = 0, end; row < total; row = end) {
            end = Math.min(total, row + random.nextInt(1, longestRun));
            LongStream.range(row, end).forEach(rows.get(random.nextInt(ranks)));
        }
        List<IndexMap> maps = new ArrayList<>();
        for (LongStream.Builder own : rows) {
            long[] indices = own.build().toArray();
            int count = indices.length;
            for (int swaps = count == 0 ? 0 : random.nextInt(1 + Math.min(count, 50)); swaps > 0; swaps--) {
                swap(indices, random.nextInt(count), indices, random.nextInt(count));
            }
            long[] all = LongStream.concat(LongStream.of(indices), random.longs(random.nextInt(4), 0, total))
                    .toArray();
            boolean[] owned = new boolean[all.length];
            Arrays.fill(owned, 0, count, true);
            maps.add(IndexMap.of(total, all, owned));
        }
        return maps;
    }

    /** Maps of the same lengths in which two rows have changed places, on one rank or between two. */
    static List<IndexMap> swapTwoRows(SplittableRandom random, List<IndexMap> maps) {
        int one = random.nextInt(maps.size());
        int other = random.nextInt(maps.size());
        long[] first = maps.get(one).indices();
        long[] second = one == other ? first : maps.get(other).indices();
        int here = ownedRows(maps.get(one));
        int there = ownedRows(maps.get(other));
        if (here == 0 || there == 0) {
            return maps;
        }
        swap(first, random.nextInt(here), second, random.nextInt(there));
        List<IndexMap> swapped = new ArrayList<>(maps);
        swapped.set(one, withIndices(maps.get(one), first));
        swapped.set(other, withIndices(maps.get(other), second));
        return swapped;
    }

    private static int ownedRows(IndexMap map) {
        return (int) IntStream.range(0, map.count()).filter(map::owns).count();
    }

    private static IndexMap withIndices(IndexMap map, long[] indices) {
        boolean[] owned = new boolean[indices.length];
        Arrays.fill(owned, 0, ownedRows(map), true);
        return IndexMap.of(map.total(), indices, owned);
    }

    private static void swap(long[] first, int here, long[] second, int there) {
        long index = first[here];
        first[here] = second[there];
        second[there] = index;
    }

    static int[] rowCounts(SplittableRandom random, int mean, int ranks) {
        return IntStream.range(0, ranks)
                .map(rank -> random.nextInt(5) == 0 ? 0 : random.nextInt(2 + 2 * mean / ranks))
                .toArray();
    }

    /** Counts in which one rank has lost rows, to another or for good. */
    static int[] moveRows(SplittableRandom random, int[] counts) {
        int[] moved = counts.clone();
        int from = random.nextInt(counts.length);
        int rows = random.nextInt(counts[from] + 1);
        moved[from] -= rows;
        moved[random.nextInt(counts.length)] += random.nextBoolean() ? rows : 1;
        return moved;
    }

    static long[] shape(SplittableRandom random, int cells) {
        long[] shape = new long[1 + random.nextInt(3)];
        double side = Math.pow(cells, 1.0 / shape.length);
        // Multiples of 6 give equal blocks on several numbers of ranks.
        int unit = side > 6 && random.nextBoolean() ? 6 : 1;
        Arrays.setAll(shape, axis -> unit * Math.max(1, Math.round(side * random.nextDouble(0.7, 1.3) / unit)));
        return shape;
    }
}
