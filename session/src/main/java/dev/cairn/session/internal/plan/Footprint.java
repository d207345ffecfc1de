package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.catalog.IndexRanks;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the planner knows of all pieces of an array: a few numbers for each axis, which merge across ranks. */
public final class Footprint {
    /** The greatest common divisor of the places where pieces meet; 0 if the axis is not cut. */
    private final long[] grain;

    private final long[] longest;
    private final long[] low;
    private final long[] high;
    /** The sum of the pieces' cross sections, in cells. */
    private final long[] sections;

    /** Of a sparse array alone. */
    private final @Nullable Occupancy occupancy;

    long cells;
    long pieces;
    /** Some piece is a list of rows, which may lie anywhere. */
    boolean isListed;

    public Footprint(ArrayDescription array) {
        int axes = array.shape().length;
        grain = new long[axes];
        longest = new long[axes];
        low = new long[axes];
        high = new long[axes];
        sections = new long[axes];
        Arrays.fill(low, Long.MAX_VALUE);
        occupancy = array.traits().sparse() ? new Occupancy(array) : null;
    }

    public void add(Placement piece) {
        long count = piece.cells();
        if (count == 0) {
            return;
        }
        cells = Math.addExact(cells, count);
        pieces++;
        if (occupancy != null) {
            occupancy.add(piece);
        }
        for (int axis = 0; axis < grain.length; axis++) {
            boolean listed = piece.map() != null && axis == piece.rowAxis();
            long length = piece.shape()[axis];
            long start = piece.offset()[axis];
            long end = listed ? length : start + piece.size()[axis];
            long cuts = listed ? 1 : gcd(start, end == length ? 0 : end);
            merge(axis, cuts, piece.size()[axis], start, end, count / piece.size()[axis]);
            isListed |= listed;
        }
    }

    public void merge(Footprint other) {
        cells = Math.addExact(cells, other.cells);
        pieces += other.pieces;
        isListed |= other.isListed;
        if (occupancy != null) {
            occupancy.merge(Objects.requireNonNull(other.occupancy));
        }
        for (int axis = 0; axis < grain.length; axis++) {
            long section = other.sections[axis];
            merge(axis, other.grain[axis], other.longest[axis], other.low[axis], other.high[axis], section);
        }
    }

    private void merge(int axis, long cuts, long extent, long start, long end, long section) {
        grain[axis] = gcd(grain[axis], cuts);
        longest[axis] = Math.max(longest[axis], extent);
        low[axis] = Math.min(low[axis], start);
        high[axis] = Math.max(high[axis], end);
        sections[axis] += section;
    }

    private static long gcd(long a, long b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    long grain(int axis) {
        return grain[axis];
    }

    /** The length of a typical piece along an axis, weighted by its cells. */
    double extent(int axis) {
        return sections[axis] == 0 ? 1 : (double) cells / sections[axis];
    }

    /** The same for the cells that follow each other for certain. */
    double run(int axis) {
        return isListed && grain[axis] == 1 ? 1 : extent(axis);
    }

    /** Of a sparse array: about the cells of all chunks that would be stored, if they had this shape. */
    double storedCells(long[] chunk, long[] shape) {
        double unshared = (double) cells;
        for (int axis = 0; axis < chunk.length; axis++) {
            unshared *= grain[axis] % chunk[axis] == 0 ? 1 : (run(axis) + (double) chunk[axis] - 1) / run(axis);
        }
        return Math.min(unshared, Objects.requireNonNull(occupancy).cellsAround(chunk, shape));
    }

    /** Whether the pieces are boxes of one size on a grid, with no shorter ones at the edge. */
    boolean isGrid() {
        return IntStream.range(0, grain.length)
                .allMatch(axis -> grain[axis] == 0 || (grain[axis] == longest[axis] && high[axis] % grain[axis] == 0));
    }

    /** The chunks that the pieces can touch. */
    IndexRanks.Range rangeIn(ChunkGrid grid) {
        if (!grid.array().traits().sparse()) {
            // There are never more chunks than cells, unless pieces are missing.
            return new IndexRanks.Range(
                    0, grid.count(), Math.max(1, Strided.ceilDiv(grid.count(), Math.max(1, cells))));
        }
        if (pieces == 0) {
            return IndexRanks.Range.NONE;
        }
        long first = grid.chunkOf(low);
        long chunks = grid.chunkOf(Arrays.stream(high).map(end -> end - 1).toArray()) - first + 1;
        long present = (long) (storedCells(grid.chunk(), grid.array().shape()) / grid.cells());
        return new IndexRanks.Range(first, chunks, Strided.ceilDiv(chunks, Math.max(1, Math.min(cells, present))));
    }

    public void encode(Encoder out) {
        out.numbers(grain)
                .numbers(longest)
                .numbers(low)
                .numbers(high)
                .numbers(sections)
                .number(cells)
                .number(pieces)
                .flag(isListed);
        if (occupancy != null) {
            occupancy.encode(out);
        }
    }

    public static Footprint decode(Decoder in, ArrayDescription array) {
        Footprint footprint = new Footprint(array);
        for (long[] numbers :
                List.of(footprint.grain, footprint.longest, footprint.low, footprint.high, footprint.sections)) {
            System.arraycopy(in.numbers(), 0, numbers, 0, numbers.length);
        }
        footprint.cells = in.number();
        footprint.pieces = in.number();
        footprint.isListed = in.flag();
        if (footprint.occupancy != null) {
            footprint.occupancy.decode(in);
        }
        return footprint;
    }
}
