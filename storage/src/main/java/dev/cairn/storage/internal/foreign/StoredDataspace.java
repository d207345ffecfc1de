package dev.cairn.storage.internal.foreign;

import java.util.Arrays;

/**
 * The shape of a dataset or an attribute.
 *
 * @param shape of no axes for a scalar
 * @param largest what each axis may grow to, or undefined where it is unlimited
 * @param isNull whether there is no element, not even a scalar
 */
record StoredDataspace(long[] shape, long[] largest, boolean isNull) {
    static final int MAX_AXES = 32;

    private static final int NULL = 2;

    static StoredDataspace parse(Cursor in) {
        int version = in.version(1, 2, "dataspace");
        int axes = in.u8();
        Refusal.damagedUnless(axes <= MAX_AXES, "it has over 32 axes");
        boolean canGrow = (in.u8() & 1) != 0;
        boolean isNull = in.u8() == NULL && version == 2;
        in.skip(version == 1 ? 4 : 0);
        long[] shape = new long[axes];
        Arrays.setAll(shape, axis -> in.length());
        long[] largest = shape.clone();
        for (int axis = 0; canGrow && axis < axes; axis++) {
            largest[axis] = in.countOrUndefined(in.widths.length());
            Refusal.damagedUnless(
                    largest[axis] == Cursor.UNDEFINED || largest[axis] >= shape[axis],
                    "an axis is longer than its maximum");
        }
        return new StoredDataspace(shape, largest, isNull);
    }
}
