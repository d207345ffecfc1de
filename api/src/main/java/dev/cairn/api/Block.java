package dev.cairn.api;

import dev.cairn.api.internal.geometry.Strided;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A box of an N-dimensional array, last axis fastest, with an optional halo. The box may be empty. No call of this
 * class communicates.
 */
public final class Block implements Region {
    private final long[] shape;
    private final long[] offset;
    private final long[] size;
    private final int[] low;
    private final int[] high;

    private Block(long[] shape, long[] offset, long[] size, int[] low, int[] high) {
        this.shape = shape;
        this.offset = offset;
        this.size = size;
        this.low = low;
        this.high = high;
    }

    /**
     * The box of {@code size} cells at {@code offset} in an array of the global {@code shape}.
     *
     * @throws IllegalArgumentException if the box leaves the array, or the axes are not 1 to {@link Limits#AXES}
     */
    public static Block of(long[] shape, long[] offset, long[] size) {
        Block block =
                new Block(shape.clone(), offset.clone(), size.clone(), new int[shape.length], new int[shape.length]);
        checkShape(block.shape);
        if (offset.length != shape.length || size.length != shape.length) {
            throw new IllegalArgumentException(block + " needs one offset and one size for each axis of the shape");
        }
        for (int axis = 0; axis < shape.length; axis++) {
            if (block.offset[axis] < 0
                    || block.size[axis] < 0
                    || block.size[axis] > block.shape[axis] - block.offset[axis]) {
                throw new IllegalArgumentException(block + " leaves the array on axis " + axis
                        + "; give the owned cells only, and add a halo with withGhosts");
            }
        }
        return block;
    }

    /** This rank's box of a balanced Cartesian split of {@code shape}. Local. */
    public static Block split(long[] shape, Communicator ranks) {
        return split(shape, ranks.size(), ranks.rank());
    }

    /**
     * Box number {@code part} of a balanced Cartesian split into {@code parts}, numbered with the last axis fastest.
     * This is how a rank learns the boxes of its neighbours.
     */
    public static Block split(long[] shape, int parts, int part) {
        checkShape(shape);
        Objects.checkIndex(part, parts);
        int[] grid = grid(shape, parts);
        long[] offset = new long[shape.length];
        long[] size = new long[shape.length];
        int rest = part;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            int position = rest % grid[axis];
            rest /= grid[axis];
            long each = shape[axis] / grid[axis];
            long longer = shape[axis] % grid[axis];
            offset[axis] = position * each + Math.min(position, longer);
            size[axis] = each + (position < longer ? 1 : 0);
        }
        return of(shape, offset, size);
    }

    /** Gives each prime factor, largest first, to the axis whose boxes are longest so far. */
    private static int[] grid(long[] shape, int parts) {
        Deque<Integer> factors = new ArrayDeque<>();
        for (int factor = 2, rest = parts; rest > 1; factor++) {
            for (; rest % factor == 0; rest /= factor) {
                factors.push(factor);
            }
        }
        int[] grid = new int[shape.length];
        Arrays.fill(grid, 1);
        for (int factor : factors) {
            int longest = 0;
            for (int axis = 1; axis < shape.length; axis++) {
                if ((double) shape[axis] / grid[axis] > (double) shape[longest] / grid[longest]) {
                    longest = axis;
                }
            }
            grid[longest] *= factor;
        }
        return grid;
    }

    private static void checkShape(long[] shape) {
        if (shape.length < 1 || shape.length > Limits.AXES) {
            throw new IllegalArgumentException("A block has 1 to " + Limits.AXES + " axes, not " + shape.length);
        }
        long cells = 1;
        for (long length : shape) {
            if (length < 0 || length > Long.MAX_VALUE / cells) {
                throw new IllegalArgumentException("The shape " + Arrays.toString(shape)
                        + " must have no negative length, and fewer than 2^63 cells");
            }
            cells *= Math.max(1, length);
        }
    }

    /** The same box in an array with a halo of this width on every side. A halo is not stored, and is loaded only on request. */
    public Block withGhosts(int width) {
        int[] widths = new int[shape.length];
        Arrays.fill(widths, width);
        return withGhosts(widths, widths);
    }

    /** The same box with a halo of {@code low[axis]} cells before it and {@code high[axis]} cells after it. */
    public Block withGhosts(int[] low, int[] high) {
        Block block = new Block(shape, offset, size, low.clone(), high.clone());
        boolean fits = low.length == shape.length && high.length == shape.length;
        for (int axis = 0; fits && axis < shape.length; axis++) {
            fits = block.low[axis] >= 0 && block.high[axis] >= 0;
        }
        if (!fits) {
            throw new IllegalArgumentException(block + " needs one halo width of 0 or more for each axis and side");
        }
        return block;
    }

    /** The shape of the whole array. */
    public long[] shape() {
        return shape.clone();
    }

    /** The global coordinates of the first owned cell. */
    public long[] offset() {
        return offset.clone();
    }

    /** The owned cells along each axis. */
    public long[] size() {
        return size.clone();
    }

    /** The halo's width before the box, along each axis. */
    public int[] lowGhosts() {
        return low.clone();
    }

    /** The halo's width after the box, along each axis. */
    public int[] highGhosts() {
        return high.clone();
    }

    /** Whether the box owns no cell. */
    public boolean isEmpty() {
        return Strided.product(size) == 0;
    }

    /** The cells along each axis of the array in memory, halo included. */
    public long[] arrayShape() {
        long[] padded = new long[size.length];
        for (int axis = 0; axis < padded.length; axis++) {
            padded[axis] = Math.addExact(size[axis], (long) low[axis] + high[axis]);
        }
        return padded;
    }

    /**
     * The length of a flat array that holds one value for each cell, halo included.
     *
     * @throws LimitException if that is more than a Java array holds
     */
    public int arrayLength() {
        try {
            return Math.toIntExact(Strided.product(arrayShape()));
        } catch (ArithmeticException e) {
            throw new LimitException(
                    this + " has more cells than a flat Java array holds; use several blocks or a nested array", e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof Block that
                        && Arrays.equals(shape, that.shape)
                        && Arrays.equals(offset, that.offset)
                        && Arrays.equals(size, that.size)
                        && Arrays.equals(low, that.low)
                        && Arrays.equals(high, that.high));
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(offset) + Arrays.hashCode(size);
    }

    @Override
    public String toString() {
        boolean halo = IntStream.concat(Arrays.stream(low), Arrays.stream(high)).anyMatch(width -> width != 0);
        return "Block(size " + Arrays.toString(size) + " at " + Arrays.toString(offset) + " of "
                + Arrays.toString(shape)
                + (halo ? ", ghosts " + Arrays.toString(low) + " and " + Arrays.toString(high) : "") + ")";
    }
}
