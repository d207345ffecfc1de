package dev.cairn.storage.internal.foreign;

import dev.cairn.api.Limits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.foreign.StoredType.NumberType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Parses a datatype message, and refuses what Java cannot hold. */
final class TypeParser {
    private static final int INTEGER = 0;
    private static final int FLOAT = 1;
    private static final int TIME = 2;
    private static final int TEXT = 3;
    private static final int BITFIELD = 4;
    private static final int OPAQUE = 5;
    private static final int COMPOUND = 6;
    private static final int REFERENCE = 7;
    private static final int ENUM = 8;
    private static final int VARIABLE = 9;
    private static final int ARRAY = 10;
    private static final int COMPLEX = 11;

    private static final int BIG_ENDIAN = 0x01;
    private static final int SIGNED = 0x08;
    private static final int RECTANGULAR = 0x01;
    private static final int ORDER_AND_NORMALISATION = 0x70;
    private static final int IMPLIED_LEADING_ONE = 0x20;
    private static final int MAX_TEXT_BYTES = 1 << 20;
    private static final int MAX_DEPTH = 4 * Limits.VALUE_DEPTH;

    /** As h5py, MATLAB and others name the two parts. */
    private static final Set<String> COMPLEX_PARTS = Set.of("r,i", "re,im", "real,imag", "real,imaginary");

    private TypeParser() {}

    /** One number, or else {@code folded} of them. */
    record Element(NumberType number, int folded) {}

    /** The type of a dataset. */
    static Element element(Cursor in, boolean unfolds) {
        Cursor head = in.copy();
        int typeClass = head.u8() & 0x0f;
        if (typeClass == INTEGER || typeClass == FLOAT || typeClass == BITFIELD || typeClass == ENUM) {
            return new Element((NumberType) parse(in), 0);
        }
        StoredType type =
                unfolds && (typeClass == TEXT || typeClass == COMPOUND || typeClass == COMPLEX) ? parse(in) : null;
        if (type instanceof StoredType.FixedText text
                && text.padding() != StoredType.FixedText.SPACE_PADDED
                && text.bytes() <= MAX_TEXT_BYTES) {
            return new Element(new NumberType(ElementType.BYTE, 1, false, false), (int) text.bytes());
        }
        if (type instanceof StoredType.Compound pair
                && pair.members().size() == 2
                && pair.members().get(0).type() instanceof NumberType part
                && part.type().isFloating()
                && pair.bytes() == 2L * part.width()
                && isComplex(pair.members().get(0), pair.members().get(1))) {
            return new Element(part, 2);
        }
        throw lacking(typeClass == VARIABLE && isText(head.u8()) ? TEXT : typeClass);
    }

    private static boolean isComplex(StoredType.Member real, StoredType.Member imaginary) {
        return real.offset() == 0
                && imaginary.offset() == real.type().bytes()
                && imaginary.type().equals(real.type())
                && COMPLEX_PARTS.contains((real.name() + "," + imaginary.name()).toLowerCase(Locale.ROOT));
    }

    /** An element of any type as its bytes. */
    static Element bytesOf(StoredType type) {
        if (type.bytes() > MAX_TEXT_BYTES) {
            throw Refusal.limit("each of its elements has over 1 MiB; store their parts as datasets");
        }
        return new Element(new NumberType(ElementType.BYTE, 1, false, false), (int) type.bytes());
    }

    static StoredType parse(Cursor in) {
        return parse(in, 0);
    }

    private static StoredType parse(Cursor in, int depth) {
        if (depth > MAX_DEPTH) {
            throw Refusal.limit("its type nests over " + MAX_DEPTH + " deep; flatten it");
        }
        int first = in.u8();
        int version = first >> 4;
        int bits = (int) in.bits(3);
        long bytes = in.u32();
        Refusal.damagedUnless(version >= 1 && version <= 5 && bytes > 0, "its type has no size or no known version");
        return switch (first & 0x0f) {
            case INTEGER -> integer(in, bytes, bits);
            case BITFIELD -> integer(in, bytes, bits & ~SIGNED);
            case FLOAT -> floating(in, bytes, bits);
            case TEXT -> new StoredType.FixedText(bytes, bits & 0x0f);
            case COMPOUND -> compound(in, bytes, bits & 0xffff, version, depth);
            case REFERENCE -> {
                if ((bits & 0x0f) != 0) {
                    throw lacking(REFERENCE);
                }
                yield new StoredType.Reference(bytes);
            }
            case COMPLEX -> {
                StoredType part = parse(in, depth + 1);
                if (bits != RECTANGULAR || bytes != 2 * part.bytes()) {
                    throw lacking(COMPLEX);
                }
                yield new StoredType.Compound(
                        bytes,
                        List.of(new StoredType.Member("r", 0, part), new StoredType.Member("i", part.bytes(), part)));
            }
            case ENUM -> enumeration(in, bytes, bits & 0xffff, version, depth);
            case VARIABLE -> {
                StoredType element = parse(in, depth + 1);
                yield isText(bits) ? new StoredType.VariableText(bytes) : new StoredType.VariableList(bytes, element);
            }
            case ARRAY -> {
                int axes = in.u8();
                long[] shape = lengths(in.skip(version < 3 ? 3 : 0), axes);
                StoredType grid = grid(shape, parse(in.skip(version < 3 ? 4L * axes : 0), depth + 1));
                Refusal.damagedUnless(grid.bytes() == bytes, "an array type has the wrong size");
                yield grid;
            }
            default -> throw lacking(first & 0x0f);
        };
    }

    private static boolean isText(int bits) {
        return (bits & 0x0f) == 1;
    }

    private static NumberType integer(Cursor in, long bytes, int bits) {
        int offset = in.u16();
        int precision = in.u16();
        if (bytes > 8 || Long.bitCount(bytes) != 1 || offset != 0 || precision != 8 * bytes) {
            throw Refusal.unsupported("it holds integers of " + precision + " bits in " + bytes
                    + " bytes, which Java lacks; store them as int8, int16, int32 or int64");
        }
        boolean isUnsigned = (bits & SIGNED) == 0;
        ElementType type = switch ((int) bytes) {
            case 1 -> isUnsigned ? ElementType.SHORT : ElementType.BYTE;
            case 2 -> isUnsigned ? ElementType.CHAR : ElementType.SHORT;
            case 4 -> isUnsigned ? ElementType.LONG : ElementType.INT;
            default -> ElementType.LONG;
        };
        return new NumberType(type, (int) bytes, (bits & BIG_ENDIAN) != 0, isUnsigned);
    }

    private static NumberType floating(Cursor in, long bytes, int bits) {
        int exponentBits = bytes == 2 ? 5 : bytes == 4 ? 8 : 11;
        long signBit = 8 * bytes - 1;
        long fractionBits = signBit - exponentBits;
        long[] ieee = {0, signBit + 1, fractionBits, exponentBits, 0, fractionBits, (1L << (exponentBits - 1)) - 1};
        long[] found = {in.u16(), in.u16(), in.u8(), in.u8(), in.u8(), in.u8(), in.u32()};
        if ((bytes != 2 && bytes != 4 && bytes != 8)
                || !Arrays.equals(found, ieee)
                || (bits & ORDER_AND_NORMALISATION) != IMPLIED_LEADING_ONE
                || ((bits >> 8) & 0xff) != signBit) {
            throw Refusal.unsupported("it holds floats of " + found[1] + " bits"
                    + (bytes > 8 ? " (long double)" : " that are not IEEE 754")
                    + ", which Java lacks; store them as float32 or float64");
        }
        ElementType type = bytes == 8 ? ElementType.DOUBLE : ElementType.FLOAT;
        return new NumberType(type, (int) bytes, (bits & BIG_ENDIAN) != 0, false);
    }

    private static NumberType enumeration(Cursor in, long bytes, int count, int version, int depth) {
        if (!(parse(in, depth + 1) instanceof NumberType base) || base.width() != bytes) {
            throw Refusal.damaged("an enum is not made of integers of its size");
        }
        List<String> names = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            names.add(name(in, version));
        }
        Map<String, Long> values = new HashMap<>();
        names.forEach(name -> values.put(name, in.bits(base.width())));
        return bytes == 1 && values.equals(Map.of("FALSE", 0L, "TRUE", 1L))
                ? new NumberType(ElementType.BOOLEAN, 1, false, false)
                : base;
    }

    private static StoredType compound(Cursor in, long bytes, int count, int version, int depth) {
        List<StoredType.Member> members = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String name = name(in, version);
            long offset = in.count(version < 3 ? 4 : Cursor.widthOf(bytes));
            long[] shape = {};
            if (version == 1) {
                int axes = in.u8();
                shape = lengths(in.skip(11).take(16), axes);
            }
            members.add(new StoredType.Member(name, offset, grid(shape, parse(in, depth + 1))));
        }
        return new StoredType.Compound(bytes, members);
    }

    private static StoredType grid(long[] shape, StoredType element) {
        long bytes = Math.multiplyExact(Strided.product(shape), element.bytes());
        Refusal.damagedUnless(bytes > 0 && shape.length <= StoredDataspace.MAX_AXES, "an array type has no shape");
        return shape.length == 0 ? element : new StoredType.Grid(bytes, shape, element);
    }

    private static long[] lengths(Cursor in, int axes) {
        long[] shape = new long[axes];
        Arrays.setAll(shape, axis -> in.u32());
        return shape;
    }

    private static String name(Cursor in, int version) {
        int start = in.position();
        String name = in.name();
        in.pad(version < 3 ? in.position() - start : 0);
        return name;
    }

    private static Refusal lacking(int typeClass) {
        return Refusal.unsupported("it holds "
                + switch (typeClass) {
                    case TEXT -> "strings, and only numbers are read as arrays; store a text as an attribute";
                    case COMPOUND -> "compounds (records or complex numbers); store each member as a dataset";
                    case COMPLEX -> "complex numbers, which Java lacks; store the two parts separately";
                    case VARIABLE -> "sequences of variable length; store their values and their lengths as datasets";
                    case ARRAY -> "an array in each element; store it with those axes in its shape";
                    case REFERENCE -> "references to objects or regions; store their paths";
                    case TIME, OPAQUE -> "times or opaque bytes; store them as integers";
                    default -> "a type of the unknown class " + typeClass + "; store it as integers or floats";
                });
    }
}
