package dev.cairn.api.internal;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/** Little-endian bytes with a view for each element type, so that copying a run of cells allocates nothing. */
public final class Slab {
    /** What stays in the nearest cache between two copies. */
    static final int STAGE_BYTES = 16 << 10;

    final ByteBuffer bytes;
    final ShortBuffer shorts;
    final CharBuffer chars;
    final IntBuffer ints;
    final LongBuffer longs;
    final FloatBuffer floats;
    final DoubleBuffer doubles;
    private final Runnable free;
    private @Nullable Object stage;

    public Slab(ByteBuffer buffer) {
        this(buffer, () -> {});
    }

    private Slab(ByteBuffer buffer, Runnable free) {
        this.free = free;
        bytes = buffer.slice().order(ByteOrder.LITTLE_ENDIAN);
        shorts = bytes.asShortBuffer();
        chars = bytes.asCharBuffer();
        ints = bytes.asIntBuffer();
        longs = bytes.asLongBuffer();
        floats = bytes.asFloatBuffer();
        doubles = bytes.asDoubleBuffer();
    }

    /** A slab of direct memory, which its owner should {@link #free}. */
    public static Slab allocateDirect(int bytes) {
        DirectMemory memory = DirectMemory.allocate(bytes);
        return new Slab(memory.buffer(), memory.free());
    }

    /** Frees the memory of {@link #allocateDirect} at once. A later use of the slab, or a view, may crash the JVM. */
    public void free() {
        free.run();
    }

    public int capacity() {
        return bytes.capacity();
    }

    /** A window on these bytes, with a position of its own. */
    public ByteBuffer slice(int offset, int length) {
        return bytes.slice(offset, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** An array of {@link #STAGE_BYTES}, for the one thread that works on this slab. */
    Object stage(ElementType type) {
        if (stage == null || stage.getClass().getComponentType() != type.primitive()) {
            stage = Array.newInstance(type.primitive(), STAGE_BYTES / type.bytes());
        }
        return stage;
    }

    /** These bytes as cells of a type. */
    public Cells as(ElementType type) {
        return new SlabCells(type, this);
    }

    /** The element at an index that counts elements of the type. */
    public long bits(ElementType type, int index) {
        return switch (type) {
            case BOOLEAN, BYTE -> bytes.get(index);
            case SHORT -> shorts.get(index);
            case CHAR -> chars.get(index);
            case INT, FLOAT -> ints.get(index);
            case LONG, DOUBLE -> longs.get(index);
        };
    }

    public void setBits(ElementType type, int index, long bits) {
        switch (type) {
            case BOOLEAN, BYTE -> bytes.put(index, (byte) bits);
            case SHORT, CHAR -> shorts.put(index, (short) bits);
            case INT, FLOAT -> ints.put(index, (int) bits);
            case LONG, DOUBLE -> longs.put(index, bits);
        }
    }

    /** Copies a run of a flat array to an index that counts elements of the type. */
    public void put(ElementType type, int index, Object array, int from, int count) {
        ArrayCells.pack(type, array, from, this, index, count);
    }

    /** Whether a run of elements is free of NaN and infinity. */
    public boolean isFinite(ElementType type, int index, int count) {
        // Adding one to an all-ones exponent carries into the sign bit: no branch per element.
        long carries = 0;
        if (type == ElementType.DOUBLE) {
            for (int i = index; i < index + count; i++) {
                carries |= (longs.get(i) & 0x7ff0000000000000L) + 0x0010000000000000L;
            }
        } else if (type == ElementType.FLOAT) {
            for (int i = index; i < index + count; i++) {
                int carry = (ints.get(i) & 0x7f800000) + 0x00800000;
                carries |= carry;
            }
        }
        return carries >= 0;
    }
}
