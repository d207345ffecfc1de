package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.internal.ElementType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** An HDF5 datatype. Compounds are packed, so a value's bytes are those of its leaves in order. */
sealed interface Datatype {
    Datatype TEXT = new VariableText();

    /** The bytes of one element in the file. */
    long size();

    /** Appends the body of a datatype message. */
    void encode(Output out);

    private static void header(Output out, int typeClass, int version, int classBits, long size) {
        out.u8((version << 4) | typeClass).number(classBits, 3).u32(size);
    }

    private static void integer(Output out, int bytes, boolean signed) {
        header(out, 0, 1, signed ? 0x08 : 0, bytes);
        out.u16(0).u16(8 * bytes); // bit offset, precision
    }

    record Primitive(ElementType type) implements Datatype {
        private static final int ENUM_CLASS = 8;
        private static final int FLOAT_CLASS = 1;
        private static final int IMPLIED_LEADING_ONE = 0x20;

        @Override
        public long size() {
            return type.bytes();
        }

        @Override
        public void encode(Output out) {
            switch (type) {
                case BOOLEAN -> {
                    header(out, ENUM_CLASS, 3, 2, 1);
                    integer(out, 1, true);
                    out.ascii("FALSE\0TRUE\0").u8(0).u8(1);
                }
                case FLOAT -> ieee(out, 8, 23);
                case DOUBLE -> ieee(out, 11, 52);
                default -> integer(out, type.bytes(), type != ElementType.CHAR);
            }
        }

        private void ieee(Output out, int exponentBits, int mantissaBits) {
            int signBit = exponentBits + mantissaBits;
            header(out, FLOAT_CLASS, 1, (signBit << 8) | IMPLIED_LEADING_ONE, type.bytes());
            out.u16(0).u16(signBit + 1); // bit offset, precision
            out.u8(mantissaBits).u8(exponentBits).u8(0).u8(mantissaBits); // where each starts, and its width
            out.u32((1L << (exponentBits - 1)) - 1); // bias
        }
    }

    /** A UTF-8 string in the global heap. */
    record VariableText() implements Datatype {
        private static final int CLASS = 9;
        private static final int UTF8_STRING = 0x101;

        @Override
        public long size() {
            return GlobalHeap.REFERENCE_BYTES;
        }

        @Override
        public void encode(Output out) {
            header(out, CLASS, 1, UTF8_STRING, size());
            integer(out, 1, false);
        }
    }

    /** A string of a fixed length, in ASCII or UTF-8. */
    record FixedText(long size, boolean isUtf8) implements Datatype {
        private static final int CLASS = 3;
        private static final int NULL_PADDED = 1;
        private static final int UTF8 = 0x10;

        @Override
        public void encode(Output out) {
            header(out, CLASS, 1, NULL_PADDED | (isUtf8 ? UTF8 : 0), size);
        }
    }

    /** A rectangular array, whose element is never another array. */
    record Grid(List<Integer> shape, Datatype element) implements Datatype {
        private static final int CLASS = 10;

        /** The type of {@code count} items: an array of arrays has one more axis. */
        static Grid of(int count, Datatype item) {
            if (item instanceof Grid inner) {
                List<Integer> shape = new ArrayList<>(inner.shape);
                shape.add(0, count);
                return new Grid(shape, inner.element);
            }
            return new Grid(List.of(count), item);
        }

        @Override
        public long size() {
            long size = element.size();
            for (int length : shape) {
                size = Math.multiplyExact(size, length);
            }
            return size;
        }

        @Override
        public void encode(Output out) {
            header(out, CLASS, 3, 0, size());
            out.u8(shape.size());
            for (int length : shape) {
                out.u32(length);
            }
            element.encode(out);
        }
    }

    record Compound(List<String> names, List<Datatype> types) implements Datatype {
        private static final int CLASS = 6;

        @Override
        public long size() {
            long size = 0;
            for (Datatype type : types) {
                size = Math.addExact(size, type.size());
            }
            return size;
        }

        @Override
        public void encode(Output out) {
            long size = size();
            header(out, CLASS, 3, names.size(), size);
            long offset = 0;
            for (int i = 0; i < names.size(); i++) {
                out.bytes(names.get(i).getBytes(StandardCharsets.UTF_8)).u8(0).number(offset, Output.widthOf(size));
                types.get(i).encode(out);
                offset += types.get(i).size();
            }
        }
    }
}
