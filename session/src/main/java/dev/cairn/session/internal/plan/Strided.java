package dev.cairn.session.internal.plan;

/**
 * Where the cells of a selection lie in a run of elements.
 *
 * @param listAxis the axis along which {@code rows} gives the positions; -1 if all axes count up from 0
 */
public record Strided(long base, long[] strides, int listAxis, int[] rows) {
    static final int[] NO_ROWS = {};

    /** The distance from {@code base} of step {@code i} along an axis. */
    public long step(int axis, int i) {
        return (axis == listAxis ? rows[i] : i) * strides[axis];
    }

    /** The strides of a dense row-major array. */
    static long[] stridesOf(long[] shape) {
        long[] strides = new long[shape.length];
        long stride = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride = Math.multiplyExact(stride, shape[axis]);
        }
        return strides;
    }

    static long product(long[] lengths) {
        long product = 1;
        for (long length : lengths) {
            product = Math.multiplyExact(product, length);
        }
        return product;
    }

    static long ceilDiv(long dividend, long divisor) {
        return -Math.floorDiv(-dividend, divisor);
    }
}
