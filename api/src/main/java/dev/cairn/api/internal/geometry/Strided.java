package dev.cairn.api.internal.geometry;

/**
 * Where the cells of a selection lie in a run of elements.
 *
 * @param listAxis the axis along which {@code rows} gives the positions; -1 if all axes count up from 0
 */
public record Strided(long base, long[] strides, int listAxis, int[] rows) {
    public static final int[] NO_ROWS = {};

    /** The distance from {@code base} of step {@code i} along an axis. */
    public long step(int axis, int i) {
        return (axis == listAxis ? rows[i] : i) * strides[axis];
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

    public static long ceilDiv(long dividend, long divisor) {
        return -Math.floorDiv(-dividend, divisor);
    }
}
