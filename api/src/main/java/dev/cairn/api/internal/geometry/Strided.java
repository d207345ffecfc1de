package dev.cairn.api.internal.geometry;

/**
 * Where the cells of a selection lie in a run of elements.
 *
 * @param listAxis the axis along which {@code rows} gives the positions; -1 if all axes count up from 0
 */
public record Strided(long base, long[] strides, int listAxis, int[] rows) {
    public static final int[] NO_ROWS = {};

    /** Takes cells that follow each other in two places, by the first element in each. */
    public interface Run {
        void accept(long here, long there, int length);
    }

    /** The box that starts at {@code offset} in a dense row-major array. */
    public static Strided boxAt(long[] offset, long[] shape) {
        long[] strides = stridesOf(shape);
        long base = 0;
        for (int axis = 0; axis < offset.length; axis++) {
            base += offset[axis] * strides[axis];
        }
        return new Strided(base, strides, -1, NO_ROWS);
    }

    /** The distance from {@code base} of step {@code i} along an axis. */
    public long step(int axis, int i) {
        return (axis == listAxis ? rows[i] : i) * strides[axis];
    }

    /** The first of the last axes along which the cells follow each other, both here and there. */
    public int runAxis(Strided there, int[] size) {
        int axis = size.length;
        int length = 1;
        while (axis > 0 && continues(axis - 1, size, length) && there.continues(axis - 1, size, length)) {
            length *= size[--axis];
        }
        return axis;
    }

    private boolean continues(int axis, int[] size, int length) {
        return axis != listAxis && (size[axis] == 1 || strides[axis] == length);
    }

    /** Hands over all cells in row-major order, in the longest runs that both places allow. */
    public void forEachRun(Strided there, int[] size, Run action) {
        int runAxis = runAxis(there, size);
        walk(there, size, 0, runAxis, base, there.base, product(size, runAxis), action);
    }

    private void walk(Strided there, int[] size, int axis, int runAxis, long from, long to, int length, Run action) {
        if (axis == runAxis) {
            action.accept(from, to, length);
            return;
        }
        for (int i = 0; i < size[axis]; i++) {
            walk(there, size, axis + 1, runAxis, from + step(axis, i), to + there.step(axis, i), length, action);
        }
    }

    /** The strides of a dense row-major array. */
    public static long[] stridesOf(long[] shape) {
        long[] strides = new long[shape.length];
        long stride = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride = Math.multiplyExact(stride, shape[axis]);
        }
        return strides;
    }

    public static long product(long[] lengths) {
        long product = 1;
        for (long length : lengths) {
            product = Math.multiplyExact(product, length);
        }
        return product;
    }

    /** The cells along the axes from {@code first} on. */
    public static int product(int[] size, int first) {
        int product = 1;
        for (int axis = first; axis < size.length; axis++) {
            product = Math.multiplyExact(product, size[axis]);
        }
        return product;
    }

    public static long ceilDiv(long dividend, long divisor) {
        return -Math.floorDiv(-dividend, divisor);
    }
}
