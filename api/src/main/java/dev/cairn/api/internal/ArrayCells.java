package dev.cairn.api.internal;

import java.lang.reflect.Array;

/** A flat primitive array. The static forms serve the rows of a nested one too. */
record ArrayCells(ElementType type, Object array) implements Cells {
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
