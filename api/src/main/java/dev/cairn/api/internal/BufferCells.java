package dev.cairn.api.internal;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** An NIO buffer, from 0 to its limit. Its position is neither used nor moved. */
record BufferCells(ElementType type, Buffer buffer) implements Cells {
    @Override
    public long length() {
        return buffer.limit();
    }

    @Override
    public boolean mayBeConfined() {
        return buffer.isDirect() && buffer.limit() > 0;
    }

    @Override
    public boolean isReadOnly() {
        return buffer.isReadOnly();
    }

    @Override
    public long bits(long index) {
        int i = (int) index;
        return switch (type) {
            case BOOLEAN, BYTE -> ((ByteBuffer) buffer).get(i);
            case SHORT -> ((ShortBuffer) buffer).get(i);
            case CHAR -> ((CharBuffer) buffer).get(i);
            case INT -> ((IntBuffer) buffer).get(i);
            case LONG -> ((LongBuffer) buffer).get(i);
            case FLOAT -> Float.floatToRawIntBits(((FloatBuffer) buffer).get(i));
            case DOUBLE -> Double.doubleToRawLongBits(((DoubleBuffer) buffer).get(i));
        };
    }

    @Override
    public void setBits(long index, long bits) {
        int i = (int) index;
        switch (type) {
            case BOOLEAN, BYTE -> ((ByteBuffer) buffer).put(i, (byte) bits);
            case SHORT -> ((ShortBuffer) buffer).put(i, (short) bits);
            case CHAR -> ((CharBuffer) buffer).put(i, (char) bits);
            case INT -> ((IntBuffer) buffer).put(i, (int) bits);
            case LONG -> ((LongBuffer) buffer).put(i, bits);
            case FLOAT -> ((FloatBuffer) buffer).put(i, Float.intBitsToFloat((int) bits));
            case DOUBLE -> ((DoubleBuffer) buffer).put(i, Double.longBitsToDouble(bits));
        }
    }

    @Override
    public void copyTo(long index, Slab slab, int at, int count) {
        int i = (int) index;
        switch (type) {
            case BOOLEAN, BYTE -> slab.bytes.put(at, (ByteBuffer) buffer, i, count);
            case SHORT -> slab.shorts.put(at, (ShortBuffer) buffer, i, count);
            case CHAR -> slab.chars.put(at, (CharBuffer) buffer, i, count);
            case INT -> slab.ints.put(at, (IntBuffer) buffer, i, count);
            case LONG -> slab.longs.put(at, (LongBuffer) buffer, i, count);
            case FLOAT -> slab.floats.put(at, (FloatBuffer) buffer, i, count);
            case DOUBLE -> slab.doubles.put(at, (DoubleBuffer) buffer, i, count);
        }
    }

    @Override
    public void copyFrom(long index, Slab slab, int at, int count) {
        int i = (int) index;
        switch (type) {
            case BOOLEAN, BYTE -> ((ByteBuffer) buffer).put(i, slab.bytes, at, count);
            case SHORT -> ((ShortBuffer) buffer).put(i, slab.shorts, at, count);
            case CHAR -> ((CharBuffer) buffer).put(i, slab.chars, at, count);
            case INT -> ((IntBuffer) buffer).put(i, slab.ints, at, count);
            case LONG -> ((LongBuffer) buffer).put(i, slab.longs, at, count);
            case FLOAT -> ((FloatBuffer) buffer).put(i, slab.floats, at, count);
            case DOUBLE -> ((DoubleBuffer) buffer).put(i, slab.doubles, at, count);
        }
    }
}
