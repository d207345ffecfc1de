package dev.cairn.api.internal;

import dev.cairn.api.MappingException;
import java.nio.Buffer;
import java.util.Collection;

/** A user's array seen as one row-major run of elements, whatever holds them. Indices into a slab count elements. */
public interface Cells {
    /**
     * Wraps a primitive array of any depth, or an NIO buffer from 0 to its limit, with no copy.
     *
     * @param member names the array in an error
     */
    static Cells of(Object array, String member) {

        ElementType type = typeOf(array.getClass(), member);
        if (array instanceof Buffer buffer) {
            return new BufferCells(type, buffer);
        }
        return array instanceof Object[] nested ? NestedCells.of(type, nested, member) : new ArrayCells(type, array);
    }

    /** The element type of a class that {@link #of} takes. */
    static ElementType typeOf(Class<?> arrayType, String member) {
        ElementType type = ElementType.of(arrayType);
        if (type == null || arrayType.isPrimitive()) {
            throw new MappingException(member + " is a " + arrayType.getTypeName()
                    + "; use a primitive array or an NIO buffer"
                    + (Object[].class.isAssignableFrom(arrayType) || Collection.class.isAssignableFrom(arrayType)
                            ? ", or store objects as a table"
                            : ""));
        }
        return type;
    }

    /** The levels of nesting of such a class: 1 for a flat array or a buffer. */
    static int depthOf(Class<?> arrayType) {
        Class<?> component = arrayType.getComponentType();
        return component != null && component.isArray() ? 1 + depthOf(component) : 1;
    }

    ElementType type();

    long length();

    /** The lengths of the nested levels; one length for a flat array or a buffer. */
    default long[] dimensions() {
        return new long[] {length()};
    }

    /** Whether it is memory outside the heap, which the program may have confined to its own thread. */
    default boolean mayBeConfined() {
        return false;
    }

    default boolean isReadOnly() {
        return false;
    }

    /** One element, as {@link ElementType#widen} defines its bits. */
    long bits(long index);

    void setBits(long index, long bits);

    void copyTo(long index, Slab slab, int slabIndex, int count);

    void copyFrom(long index, Slab slab, int slabIndex, int count);

    /** Reads the elements at {@code base + rows[i] * stride}, for so many {@code i} from {@code first} on. */
    default void gather(long base, long stride, int[] rows, int first, int count, long[] bits) {
        for (int i = 0; i < count; i++) {
            bits[i] = bits(base + rows[first + i] * stride);
        }
    }

    default void scatter(long base, long stride, int[] rows, int first, int count, long[] bits) {
        for (int i = 0; i < count; i++) {
            setBits(base + rows[first + i] * stride, bits[i]);
        }
    }

    /** Copies rows of {@code length} elements, which start so many elements apart here and in the slab. */
    default void copyRowsTo(long index, long stride, Slab slab, int slabIndex, int slabStride, int rows, int length) {
        for (int row = 0; row < rows; row++) {
            copyTo(index + row * stride, slab, slabIndex + row * slabStride, length);
        }
    }

    default void copyRowsFrom(long index, long stride, Slab slab, int slabIndex, int slabStride, int rows, int length) {
        for (int row = 0; row < rows; row++) {
            copyFrom(index + row * stride, slab, slabIndex + row * slabStride, length);
        }
    }
}
