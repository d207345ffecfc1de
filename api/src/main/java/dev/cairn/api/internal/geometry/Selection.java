package dev.cairn.api.internal.geometry;

import java.util.BitSet;

/**
 * Some cells of one chunk: a box, in which one axis may be a list of rows. They travel in row-major order.
 *
 * @param listAxis the axis whose positions are {@code rows}; -1 for a plain box
 */
public record Selection(int[] offset, int[] size, int listAxis, int[] rows) {
    public int cells() {
        return Strided.product(size, 0);
    }

    /** These cells within their chunk, which starts at the element {@code start}. */
    public Strided inChunk(ChunkGrid grid, int start) {
        long[] strides = grid.cellStrides();
        long base = start;
        for (int axis = 0; axis < offset.length; axis++) {
            base += offset[axis] * strides[axis];
        }
        return new Strided(base, strides, listAxis, rows);
    }

    /** These cells back to back, from the element {@code start}. */
    public Strided packed(int start) {
        long[] strides = new long[size.length];
        long stride = 1;
        for (int axis = size.length - 1; axis >= 0; stride *= size[axis--]) {
            strides[axis] = stride;
        }
        return new Strided(start, strides, -1, Strided.NO_ROWS);
    }

    /** Sets the bit of each of these cells. */
    public BitSet mark(ChunkGrid grid, BitSet cells) {
        Strided place = inChunk(grid, 0);
        if (size.length == 1 && listAxis == 0) {
            for (int row : rows) {
                cells.set(row);
            }
            return cells;
        }
        place.forEachRun(place, size, (first, same, length) -> cells.set((int) first, (int) first + length));
        return cells;
    }
}
