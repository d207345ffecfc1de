package dev.cairn.examples.multiblock;

import dev.cairn.api.Block;
import dev.cairn.examples.common.Halo.Tile;
import java.util.ArrayList;
import java.util.List;

/** A block of a zone, the rank that holds it, and where the zone's first cell lies on the membrane. */
record Part(int rank, String zone, Block block, long x, long y) {
    /**
     * An inlet, a wide chamber and a narrow outlet, in a row. All workers share the chamber; the first also has the
     * inlet, and the last the outlet. Rank 0 is a host with no cells, unless it is alone.
     */
    static List<Part> layOut(long size, int ranks) {
        int first = Math.min(1, ranks - 1);
        int workers = ranks - first;
        List<Part> parts = new ArrayList<>();
        parts.add(new Part(first, "inlet", whole(size, 2 * size), 0, size));
        for (int worker = 0; worker < workers; worker++) {
            Block block = Block.split(new long[] {2 * size, 4 * size}, workers, worker);
            parts.add(new Part(first + worker, "chamber", block, size, 0));
        }
        parts.add(new Part(ranks - 1, "outlet", whole(2 * size, size), 3 * size, 2 * size));
        return parts;
    }

    /** This part in the coordinates of the whole membrane, where zones are each other's neighbours. */
    Tile tile(long size) {
        long[] offset = {x + block.offset()[0], y + block.offset()[1]};
        return new Tile(
                rank,
                Block.of(new long[] {5 * size, 4 * size}, offset, block.size()).withGhosts(1));
    }

    private static Block whole(long... shape) {
        return Block.of(shape, new long[shape.length], shape);
    }
}
