package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.ElementType;
import java.nio.ByteBuffer;
import java.util.List;

/** An HDF5 datatype that has a counterpart in Java. */
sealed interface StoredType {
    /** Of one element in the file; never 0. */
    long bytes();

    record FixedText(long bytes, int padding) implements StoredType {
        static final int NULL_TERMINATED = 0;
        static final int NULL_PADDED = 1;
        static final int SPACE_PADDED = 2;
    }

    record VariableText(long bytes) implements StoredType {}

    record VariableList(long bytes, StoredType element) implements StoredType {}

    record Grid(long bytes, long[] shape, StoredType element) implements StoredType {}

    record Compound(long bytes, List<Member> members) implements StoredType {}

    record Member(String name, long offset, StoredType type) {}

    /** The address of an object header. */
    record Reference(long bytes) implements StoredType {}

    /** A number as a file stores it, and the Java type that holds each of its values. */
    record NumberType(ElementType type, int width, boolean isBigEndian, boolean isUnsigned) implements StoredType {

        @Override
        public long bytes() {
            return width;
        }

        /** Turns the stored numbers at the start of a little-endian buffer into those of {@link #type}, in place. */
        void convert(ByteBuffer cells, int count) {
            if (isBigEndian) {
                swapBytes(cells, count);
            }
            // Backwards, as a wider number overwrites those after it.
            if (type == ElementType.BOOLEAN) {
                for (int i = 0; i < count; i++) {
                    cells.put(i, (byte) (cells.get(i) == 0 ? 0 : 1));
                }
            } else if (type == ElementType.SHORT && width == 1) {
                for (int i = count - 1; i >= 0; i--) {
                    cells.putShort(2 * i, (short) (cells.get(i) & 0xff));
                }
            } else if (type == ElementType.FLOAT && width == 2) {
                for (int i = count - 1; i >= 0; i--) {
                    cells.putInt(4 * i, halfToFloatBits(cells.getChar(2 * i)));
                }
            } else if (type == ElementType.LONG && width == 4) {
                for (int i = count - 1; i >= 0; i--) {
                    cells.putLong(8 * i, Integer.toUnsignedLong(cells.getInt(4 * i)));
                }
            } else if (type == ElementType.LONG && isUnsigned) {
                checkSigns(cells, count);
            }
        }

        private void swapBytes(ByteBuffer cells, int count) {
            for (int at = 0; width > 1 && at < count * width; at += width) {
                switch (width) {
                    case 2 -> cells.putShort(at, Short.reverseBytes(cells.getShort(at)));
                    case 4 -> cells.putInt(at, Integer.reverseBytes(cells.getInt(at)));
                    default -> cells.putLong(at, Long.reverseBytes(cells.getLong(at)));
                }
            }
        }

        private static void checkSigns(ByteBuffer cells, int count) {
            for (int i = 0; i < count; i++) {
                if (cells.getLong(8 * i) < 0) {
                    throw Refusal.unsupported("it holds the uint64 " + Long.toUnsignedString(cells.getLong(8 * i))
                            + ", which is too large for a long; store it as int64 or float64");
                }
            }
        }

        private static int halfToFloatBits(int half) {
            int sign = (half & 0x8000) << 16;
            int exponent = (half >> 10) & 0x1f;
            int fraction = half & 0x3ff;
            if (exponent == 0) {
                return sign | Float.floatToRawIntBits(fraction * 0x1p-24f);
            }
            return sign | ((exponent == 0x1f ? 0xff : exponent - 15 + 127) << 23) | (fraction << 13);
        }
    }
}
