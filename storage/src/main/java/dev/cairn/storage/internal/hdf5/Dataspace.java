package dev.cairn.storage.internal.hdf5;

import org.jspecify.annotations.Nullable;

/** The body of a version 2 dataspace message. */
final class Dataspace {
    private static final int VERSION = 2;
    private static final int HAS_MAXIMUM = 1;
    private static final int SCALAR = 0;
    private static final int SIMPLE = 1;
    private static final int NULL = 2;

    private Dataspace() {}

    /** Appends a shape that cannot grow. One of no axes is a scalar, and null is a null dataspace. */
    static void encode(long @Nullable [] shape, Output out) {
        if (shape == null) {
            out.u8(VERSION).u8(0).u8(0).u8(NULL);
            return;
        }
        boolean scalar = shape.length == 0;
        out.u8(VERSION).u8(shape.length).u8(scalar ? 0 : HAS_MAXIMUM).u8(scalar ? SCALAR : SIMPLE);
        for (long length : shape) {
            out.u64(length);
        }
        for (long maximum : shape) {
            out.u64(maximum);
        }
    }
}
