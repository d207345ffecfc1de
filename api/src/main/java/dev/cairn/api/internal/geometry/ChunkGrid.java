package dev.cairn.api.internal.geometry;

import dev.cairn.api.Compression;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ElementType;
import java.util.Arrays;

/** An array cut into chunks of one shape, which are numbered in row-major order. */
public record ChunkGrid(
        ArrayDescription array, long[] chunk, long[] cellStrides, long[] gridStrides, long count, int cells) {
    public static ChunkGrid of(ArrayDescription array, long[] chunk) {
        long[] counts = new long[chunk.length];
        for (int axis = 0; axis < counts.length; axis++) {
            counts[axis] = Strided.ceilDiv(array.shape()[axis], chunk[axis]);
        }
        int cells = Math.toIntExact(Strided.product(chunk));
        return new ChunkGrid(
                array, chunk, Strided.stridesOf(chunk), Strided.stridesOf(counts), Strided.product(counts), cells);
    }

    public ElementType type() {
        return array.traits().type();
    }

    public Compression compression() {
        return array.compression();
    }

    public boolean isCompressed() {
        return array.isCompressed();
    }

    /** The size of what HDF5 takes for one element, by which a chunk is shuffled. */
    public int elementBytes() {
        return type().bytes() * Math.max(1, array.traits().form().folded());
    }

    public int cellBytes() {
        return cells * type().bytes();
    }

    /** The bytes after the cells in a sparse array's chunk, with a bit for each cell that was written. */
    public int maskBytes() {
        return array.traits().sparse() ? (cells + 7) / 8 : 0;
    }

    /** The cells and the mask, before any compression. */
    public int storedBytes() {
        return cellBytes() + maskBytes();
    }

    /** The chunk that holds a cell. */
    public long chunkOf(long[] cell) {
        long number = 0;
        for (int axis = 0; axis < chunk.length; axis++) {
            number += cell[axis] / chunk[axis] * gridStrides[axis];
        }
        return number;
    }

    /** The global coordinates of a chunk's cell, which is counted in row-major order. */
    public long[] coordinates(long number, int cell) {
        long[] coordinates = new long[chunk.length];
        long rest = number;
        for (int axis = 0; axis < chunk.length; rest %= gridStrides[axis++]) {
            coordinates[axis] = rest / gridStrides[axis] * chunk[axis] + cell / cellStrides[axis] % chunk[axis];
        }
        return coordinates;
    }

    /** The cells of a chunk that lie within the array. */
    public Selection inside(long number) {
        long[] origin = coordinates(number, 0);
        int[] size = new int[chunk.length];
        for (int axis = 0; axis < size.length; axis++) {
            size[axis] = (int) Math.min(chunk[axis], array.shape()[axis] - origin[axis]);
        }
        return new Selection(new int[chunk.length], size, -1, Strided.NO_ROWS);
    }

    /** Names a chunk in an error. */
    public String describe(long number) {
        return "the chunk of " + array.path() + " with size "
                + Arrays.toString(inside(number).size()) + " at " + Arrays.toString(coordinates(number, 0));
    }
}
