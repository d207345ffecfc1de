package dev.cairn.api.internal;

import java.lang.reflect.Array;

/** A flat primitive array. The static forms serve the rows of a nested one too. */
record ArrayCells(ElementType type, Object array) implements Cells {
    private static final int MIN_STAGED_ROWS = 4;

    /** The gaps between the rows of a slab are staged too, unless the rows are further apart than so many of their lengths. */
    private static final long MAX_STAGED_SPREAD = 4;

    @Override
    public long length() {
        return Array.getLength(array);
    }

    @Override
    public long bits(long index) {
        return read(type, array, (int) index);
    }

    @Override
    public void setBits(long index, long bits) {
        write(type, array, (int) index, bits);
    }

    @Override
    public void copyTo(long index, Slab slab, int slabIndex, int count) {
        pack(type, array, (int) index, slab, slabIndex, count);
    }

    @Override
    public void copyFrom(long index, Slab slab, int slabIndex, int count) {
        unpack(type, array, (int) index, slab, slabIndex, count);
    }

    /**
     * Short rows are put together on the heap. A copy within the heap is quick even before the JVM has compiled its caller, and
     * one to or from a slab is not.
     */
    @Override
    public void copyRowsTo(long index, long stride, Slab slab, int slabIndex, int slabStride, int rows, int length) {
        int step = Slab.STAGE_BYTES / type.bytes() / length;
        if (slabStride != length || step < MIN_STAGED_ROWS) {
            Cells.super.copyRowsTo(index, stride, slab, slabIndex, slabStride, rows, length);
            return;
        }
        Object stage = slab.stage(type);
        for (int done = 0; done < rows; done += step) {
            int count = Math.min(step, rows - done);
            moveRows(array, (int) (index + done * stride), (int) stride, stage, 0, length, count, length);
            pack(type, stage, 0, slab, slabIndex + done * length, count * length);
        }
    }

    @Override
    public void copyRowsFrom(long index, long stride, Slab slab, int slabIndex, int slabStride, int rows, int length) {
        int step = slabStride < length ? 0 : Slab.STAGE_BYTES / type.bytes() / slabStride;
        if (slabStride > MAX_STAGED_SPREAD * length || step < MIN_STAGED_ROWS) {
            Cells.super.copyRowsFrom(index, stride, slab, slabIndex, slabStride, rows, length);
            return;
        }
        Object stage = slab.stage(type);
        for (int done = 0; done < rows; done += step) {
            int count = Math.min(step, rows - done);
            unpack(type, stage, 0, slab, slabIndex + done * slabStride, (count - 1) * slabStride + length);
            moveRows(stage, 0, slabStride, array, (int) (index + done * stride), (int) stride, count, length);
        }
    }

    /** The usual types have loops that do nothing else, so that their cache misses overlap. */
    @Override
    public void gather(long base, long stride, int[] rows, int first, int count, long[] bits) {
        int start = (int) base;
        int step = (int) stride;
        if (array instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                bits[i] = Double.doubleToRawLongBits(doubles[start + rows[first + i] * step]);
            }
        } else if (array instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                bits[i] = Float.floatToRawIntBits(floats[start + rows[first + i] * step]);
            }
        } else if (array instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                bits[i] = longs[start + rows[first + i] * step];
            }
        } else if (array instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                bits[i] = ints[start + rows[first + i] * step];
            }
        } else {
            Cells.super.gather(base, stride, rows, first, count, bits);
        }
    }

    @Override
    public void scatter(long base, long stride, int[] rows, int first, int count, long[] bits) {
        int start = (int) base;
        int step = (int) stride;
        if (array instanceof double[] doubles) {
            for (int i = 0; i < count; i++) {
                doubles[start + rows[first + i] * step] = Double.longBitsToDouble(bits[i]);
            }
        } else if (array instanceof float[] floats) {
            for (int i = 0; i < count; i++) {
                floats[start + rows[first + i] * step] = Float.intBitsToFloat((int) bits[i]);
            }
        } else if (array instanceof long[] longs) {
            for (int i = 0; i < count; i++) {
                longs[start + rows[first + i] * step] = bits[i];
            }
        } else if (array instanceof int[] ints) {
            for (int i = 0; i < count; i++) {
                ints[start + rows[first + i] * step] = (int) bits[i];
            }
        } else {
            Cells.super.scatter(base, stride, rows, first, count, bits);
        }
    }

    private static void moveRows(
            Object from, int first, int stride, Object to, int toFirst, int toStride, int rows, int length) {
        for (int row = 0; row < rows; row++) {
            System.arraycopy(from, first + row * stride, to, toFirst + row * toStride, length);
        }
    }

    static long read(ElementType type, Object array, int index) {
        return switch (type) {
            case BOOLEAN -> ((boolean[]) array)[index] ? 1 : 0;
            case BYTE -> ((byte[]) array)[index];
            case SHORT -> ((short[]) array)[index];
            case CHAR -> ((char[]) array)[index];
            case INT -> ((int[]) array)[index];
            case LONG -> ((long[]) array)[index];
            case FLOAT -> Float.floatToRawIntBits(((float[]) array)[index]);
            case DOUBLE -> Double.doubleToRawLongBits(((double[]) array)[index]);
        };
    }

    static void write(ElementType type, Object array, int index, long bits) {
        switch (type) {
            case BOOLEAN -> ((boolean[]) array)[index] = bits != 0;
            case BYTE -> ((byte[]) array)[index] = (byte) bits;
            case SHORT -> ((short[]) array)[index] = (short) bits;
            case CHAR -> ((char[]) array)[index] = (char) bits;
            case INT -> ((int[]) array)[index] = (int) bits;
            case LONG -> ((long[]) array)[index] = bits;
            case FLOAT -> ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
            case DOUBLE -> ((double[]) array)[index] = Double.longBitsToDouble(bits);
        }
    }

    static void pack(ElementType type, Object array, int index, Slab slab, int at, int count) {
        switch (type) {
            case BOOLEAN -> {
                boolean[] flags = (boolean[]) array;
                for (int i = 0; i < count; i++) {
                    slab.bytes.put(at + i, (byte) (flags[index + i] ? 1 : 0));
                }
            }
            case BYTE -> slab.bytes.put(at, (byte[]) array, index, count);
            case SHORT -> slab.shorts.put(at, (short[]) array, index, count);
            case CHAR -> slab.chars.put(at, (char[]) array, index, count);
            case INT -> slab.ints.put(at, (int[]) array, index, count);
            case LONG -> slab.longs.put(at, (long[]) array, index, count);
            case FLOAT -> slab.floats.put(at, (float[]) array, index, count);
            case DOUBLE -> slab.doubles.put(at, (double[]) array, index, count);
        }
    }

    static void unpack(ElementType type, Object array, int index, Slab slab, int at, int count) {
        switch (type) {
            case BOOLEAN -> {
                boolean[] flags = (boolean[]) array;
                for (int i = 0; i < count; i++) {
                    flags[index + i] = slab.bytes.get(at + i) != 0;
                }
            }
            case BYTE -> slab.bytes.get(at, (byte[]) array, index, count);
            case SHORT -> slab.shorts.get(at, (short[]) array, index, count);
            case CHAR -> slab.chars.get(at, (char[]) array, index, count);
            case INT -> slab.ints.get(at, (int[]) array, index, count);
            case LONG -> slab.longs.get(at, (long[]) array, index, count);
            case FLOAT -> slab.floats.get(at, (float[]) array, index, count);
            case DOUBLE -> slab.doubles.get(at, (double[]) array, index, count);
        }
    }
}
