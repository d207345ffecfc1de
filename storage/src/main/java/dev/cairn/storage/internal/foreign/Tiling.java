package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Strided;
import java.util.Arrays;
import java.util.Objects;

/** Cuts an array into a regular grid of tiles that are cheap to read from its chunks. */
final class Tiling {
    private static final long MOST_BYTES = 4 << 20;
    private static final long BEST_BYTES = 1 << 20;
    private static final long FEWEST_BYTES = 128 << 10;

    private final long[] shape;
    private final long[] chunk;
    private final int elementBytes;
    private final long[] tile;
    /** Its chunks are the tiles. */
    final ChunkGrid grid;

    private final boolean splitsChunks;

    Tiling(ArrayDescription array, long[] chunk) {
        shape = array.shape();
        this.chunk = chunk;
        elementBytes = array.traits().type().bytes();
        tile = new long[shape.length];
        Arrays.setAll(tile, axis -> Math.max(1, Math.min(shape[axis], chunk[axis])));
        splitsChunks = bytes() > MOST_BYTES;
        for (int axis = 0; splitsChunks && axis < shape.length; axis++) {
            // An axis that one chunk spans can be cut anywhere at no cost.
            if (bytes() > (tile[axis] == shape[axis] ? BEST_BYTES : MOST_BYTES)) {
                tile[axis] = part(axis);
            }
        }
        for (int axis = shape.length - 1; !splitsChunks && axis >= 0; axis--) {
            tile[axis] = Math.max(1, Math.min(shape[axis], tile[axis] * Math.max(1, BEST_BYTES / bytes())));
        }
        grid = ChunkGrid.of(array, tile);
    }

    long bytes() {
        return Strided.product(tile) * elementBytes;
    }

    /** A length that divides the chunk's, unless all of those make tiles that are too large or very small. */
    private long part(int axis) {
        long length = tile[axis];
        long layerBytes = bytes() / length;
        long best = Math.max(1, BEST_BYTES / layerBytes);
        if (best == 1 || length == shape[axis]) {
            return best;
        }
        for (long part = best; part * layerBytes >= FEWEST_BYTES; part--) {
            if (length % part == 0) {
                return part;
            }
        }
        for (long part = best; part * layerBytes <= MOST_BYTES; part++) {
            if (length % part == 0) {
                return part;
            }
        }
        // Cutting the later axes is better than tiles that lie in two chunks.
        boolean canStayWhole = Strided.product(Arrays.copyOf(tile, axis + 1)) * elementBytes <= BEST_BYTES;
        return canStayWhole ? length : best;
    }

    /** The first element of a tile. */
    long[] origin(long number) {
        return grid.coordinates(Objects.checkIndex(number, grid.count()), 0);
    }

    /** A tile's place when tiles are sorted by the chunk in which they start, and row-major within it. */
    long position(long number) {
        long[] origin = origin(number);
        if (!splitsChunks) {
            return number;
        }
        long inEarlierChunks = 0;
        long inChunk = 0;
        long slab = grid.count();
        for (int axis = 0; axis < tile.length; axis++) {
            long chunkStart = origin[axis] - origin[axis] % chunk[axis];
            long first = Strided.ceilDiv(chunkStart, tile[axis]);
            long chunkEnd = chunkStart + Math.min(chunk[axis], shape[axis] - chunkStart);
            long count = Strided.ceilDiv(chunkEnd, tile[axis]) - first;
            slab /= Strided.ceilDiv(shape[axis], tile[axis]);
            inEarlierChunks += first * slab;
            slab *= count;
            inChunk = inChunk * count + origin[axis] / tile[axis] - first;
        }
        return inEarlierChunks + inChunk;
    }
}
