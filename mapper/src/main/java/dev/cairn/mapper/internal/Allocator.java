package dev.cairn.mapper.internal;

import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.geometry.Strided;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes the arrays and buffers that a load needs. */
final class Allocator {
    /** Some JVMs keep a few words of the longest array for themselves. */
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private Allocator() {}

    /** The elements of a shape, or {@link Long#MAX_VALUE} if they are more. */
    static long length(long[] shape) {
        try {
            return Strided.product(shape);
        } catch (ArithmeticException e) {
            return Long.MAX_VALUE;
        }
    }

    /**
     * Allocates for a member.
     *
     * @param shape with the halo and the component axis
     * @param present what the member holds now; a new buffer is direct unless that is a heap buffer
     */
    static Object allocate(ArrayMember array, long[] shape, @Nullable Object present, String label) {
        long[] levels =
                array.depth() == 1 ? new long[] {length(shape)} : array.traits().levels(shape, array.depth());
        if (levels.length != array.depth()) {
            throw new MappingException(label + " is nested " + array.depth() + " deep, but has " + shape.length
                    + " axes; use a flat array, or one level for each axis");
        }

        int[] dimensions = new int[levels.length];
        for (int level = 0; level < levels.length; level++) {
            if (levels[level] > MAX_LENGTH) {
                throw new LimitException(label + " would have the shape " + Arrays.toString(shape)
                        + ", more than a Java array holds; use more pieces, or a nested array");
            }
            dimensions[level] = (int) levels[level];
        }
        ElementType type = array.traits().type();
        if (array.member().type().isArray()) {
            return Array.newInstance(type.primitive(), dimensions);
        }
        boolean heap = (present instanceof Buffer buffer && !buffer.isDirect())
                || (long) dimensions[0] * type.bytes() > MAX_LENGTH;
        return heap ? heapBuffer(type, dimensions[0]) : directBuffer(type, dimensions[0]);
    }

    private static Buffer heapBuffer(ElementType type, int length) {
        return switch (type) {
            case BOOLEAN, BYTE -> ByteBuffer.allocate(length);
            case SHORT -> ShortBuffer.allocate(length);
            case CHAR -> CharBuffer.allocate(length);
            case INT -> IntBuffer.allocate(length);
            case LONG -> LongBuffer.allocate(length);
            case FLOAT -> FloatBuffer.allocate(length);
            case DOUBLE -> DoubleBuffer.allocate(length);
        };
    }

    private static Buffer directBuffer(ElementType type, int length) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(length * type.bytes()).order(ByteOrder.nativeOrder());
        return switch (type) {
            case BOOLEAN, BYTE -> bytes.order(ByteOrder.BIG_ENDIAN); // as any new byte buffer has
            case SHORT -> bytes.asShortBuffer();
            case CHAR -> bytes.asCharBuffer();
            case INT -> bytes.asIntBuffer();
            case LONG -> bytes.asLongBuffer();
            case FLOAT -> bytes.asFloatBuffer();
            case DOUBLE -> bytes.asDoubleBuffer();
        };
    }
}
