package dev.cairn.api.internal;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The primitive types that arrays and values are made of. Files store {@link #code()}. */
public enum ElementType {
    BOOLEAN(0, 1, boolean.class, null),
    BYTE(1, 1, byte.class, ByteBuffer.class),
    SHORT(2, 2, short.class, ShortBuffer.class),
    CHAR(3, 2, char.class, CharBuffer.class),
    INT(4, 4, int.class, IntBuffer.class),
    LONG(5, 8, long.class, LongBuffer.class),
    FLOAT(6, 4, float.class, FloatBuffer.class),
    DOUBLE(7, 8, double.class, DoubleBuffer.class);

    private static final List<ElementType> ALL = List.of(values());

    private final int code;
    private final int bytes;
    private final Class<?> primitive;
    private final @Nullable Class<?> buffer;

    ElementType(int code, int bytes, Class<?> primitive, @Nullable Class<?> buffer) {
        this.code = code;
        this.bytes = bytes;
        this.primitive = primitive;
        this.buffer = buffer;
    }

    public static ElementType ofCode(int code) {
        return ALL.get(code);
    }

    /** The elements of a primitive type, a primitive array of any depth or an NIO buffer; null for any other class. */
    public static @Nullable ElementType of(Class<?> type) {
        Class<?> leaf = type;
        while (leaf.isArray()) {
            leaf = leaf.getComponentType();
        }
        for (ElementType each : ALL) {
            if (leaf == each.primitive || (each.buffer != null && each.buffer.isAssignableFrom(type))) {
                return each;
            }
        }
        return null;
    }

    public int code() {
        return code;
    }

    public int bytes() {
        return bytes;
    }

    public Class<?> primitive() {
        return primitive;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Whether every value of this type is exactly a value of the other. */
    public boolean fitsIn(ElementType other) {
        return this == other
                || switch (this) {
                    case BYTE, SHORT, INT -> other != CHAR && other.bytes > bytes;
                    case CHAR -> other.bytes > bytes;
                    case FLOAT -> other == DOUBLE;
                    default -> false;
                };
    }

    /**
     * Converts the bits of a value to those of a type that it {@link #fitsIn}. The bits of an integer are its value,
     * of a boolean 0 or 1, and of a floating type its raw IEEE 754 form; a float's are sign-extended.
     */
    public long widen(long bits, ElementType to) {
        if (to == this || !to.isFloating()) {
            return bits;
        }
        double value = this == FLOAT ? Float.intBitsToFloat((int) bits) : (double) bits;
        return to == FLOAT ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    public boolean isFinite(long bits) {
        return this == DOUBLE
                ? Double.isFinite(Double.longBitsToDouble(bits))
                : this != FLOAT || Float.isFinite(Float.intBitsToFloat((int) bits));
    }

    public Object box(long bits) {
        return switch (this) {
            case BOOLEAN -> bits != 0;
            case BYTE -> (byte) bits;
            case SHORT -> (short) bits;
            case CHAR -> (char) bits;
            case INT -> (int) bits;
            case LONG -> bits;
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
        };
    }

    @Override
    public String toString() {
        return primitive.getName();
    }
}
