package dev.cairn.storage.internal.foreign;

import java.util.Arrays;

/** The part of a chunk that lies in a tile, as runs of bytes that are contiguous in both. */
final class Overlap {
    interface Copy {
        void run(long inChunk, int inTile, int bytes);
    }

    private final long[] size;
    private final long[] chunkStrides;
    private final long[] tileStrides;
    private final long chunkStart;
    private final long tileStart;
    /** The axes before this one count runs. */
    private final int runAxis;

    /** The tile starts at {@code origin}, and its part within the array ends before {@code end}. */
    Overlap(long[] cell, long[] chunk, long[] origin, long[] end, long[] tile, int width) {
        int axes = cell.length;
        size = new long[axes];
        chunkStrides = strides(chunk, width);
        tileStrides = strides(tile, width);
        long inChunk = 0;
        long inTile = 0;
        for (int axis = 0; axis < axes; axis++) {
            long corner = cell[axis] * chunk[axis];
            long first = Math.max(corner, origin[axis]);
            size[axis] = Math.min(chunk[axis] - (first - corner), end[axis] - first);
            inChunk += (first - corner) * chunkStrides[axis];
            inTile += (first - origin[axis]) * tileStrides[axis];
        }
        chunkStart = inChunk;
        tileStart = inTile;
        int axis = axes - 1;
        while (axis > 0 && size[axis] == chunk[axis] && size[axis] == tile[axis]) {
            axis--;
        }
        runAxis = axis;
    }

    int runBytes() {
        return (int) (size[runAxis] * tileStrides[runAxis]);
    }

    boolean isOneRun() {
        return Extent.product(Arrays.copyOf(size, runAxis)) == 1;
    }

    void forEachRun(Copy copy) {
        visit(0, chunkStart, tileStart, copy);
    }

    private void visit(int axis, long inChunk, long inTile, Copy copy) {
        if (axis == runAxis) {
            copy.run(inChunk, (int) inTile, runBytes());
            return;
        }
        for (long i = 0; i < size[axis]; i++) {
            visit(axis + 1, inChunk + i * chunkStrides[axis], inTile + i * tileStrides[axis], copy);
        }
    }

    private static long[] strides(long[] lengths, int width) {
        long[] strides = new long[lengths.length];
        long stride = width;
        for (int axis = lengths.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= lengths[axis];
        }
        return strides;
    }
}
