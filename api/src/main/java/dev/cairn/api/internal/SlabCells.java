package dev.cairn.api.internal;

import java.nio.LongBuffer;

/** The bytes of a slab as cells of one type. */
record SlabCells(ElementType type, Slab slab) implements Cells {
    @Override
    public long length() {
        return slab.capacity() / type.bytes();
    }

    @Override
    public long bits(long index) {
        return slab.bits(type, (int) index);
    }

    @Override
    public void setBits(long index, long bits) {
        slab.setBits(type, (int) index, bits);
    }

    @Override
    public void copyTo(long index, Slab other, int otherIndex, int count) {
        int width = type.bytes();
        other.bytes.put(otherIndex * width, slab.bytes, (int) index * width, count * width);
    }

    @Override
    public void copyFrom(long index, Slab other, int otherIndex, int count) {
        int width = type.bytes();
        slab.bytes.put((int) index * width, other.bytes, otherIndex * width, count * width);
    }

    @Override
    public void gather(long base, long stride, int[] rows, int first, int count, long[] bits) {
        if (type.bytes() != Long.BYTES) {
            Cells.super.gather(base, stride, rows, first, count, bits);
            return;
        }
        LongBuffer longs = slab.longs;
        for (int i = 0; i < count; i++) {
            bits[i] = longs.get((int) base + rows[first + i] * (int) stride);
        }
    }

    @Override
    public void scatter(long base, long stride, int[] rows, int first, int count, long[] bits) {
        if (type.bytes() != Long.BYTES) {
            Cells.super.scatter(base, stride, rows, first, count, bits);
            return;
        }
        LongBuffer longs = slab.longs;
        for (int i = 0; i < count; i++) {
            longs.put((int) base + rows[first + i] * (int) stride, bits[i]);
        }
    }
}
