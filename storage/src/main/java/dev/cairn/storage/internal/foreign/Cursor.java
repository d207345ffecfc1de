package dev.cairn.storage.internal.foreign;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads the little-endian fields of a piece of metadata in order. Reading past its end is damage. */
final class Cursor {
    /** The address of what was never allocated, and the length of an unlimited axis. */
    static final long UNDEFINED = -1;

    /** The bytes of a file's addresses and lengths. */
    record Widths(int address, int length) {}

    private final byte[] bytes;
    private final int start;
    private final int end;
    final Widths widths;
    private int at;

    Cursor(byte[] bytes, Widths widths) {
        this(bytes, 0, bytes.length, widths);
    }

    private Cursor(byte[] bytes, int start, int end, Widths widths) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
        this.widths = widths;
        this.at = start;
    }

    /** The bytes that HDF5 gives to a field whose largest value is this. */
    static int widthOf(long largest) {
        return log2(largest) / Byte.SIZE + 1;
    }

    static int log2(long value) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(value | 1);
    }

    int position() {
        return at - start;
    }

    int remaining() {
        return end - at;
    }

    Cursor copy() {
        return new Cursor(bytes, at, end, widths);
    }

    Cursor skip(long count) {
        Refusal.damagedUnless(count >= 0 && count <= remaining(), "a field runs past the end of its structure");
        at += (int) count;
        return this;
    }

    /** Skips what pads a field of this length to a multiple of 8. */
    Cursor pad(long length) {
        return skip(-length & 7);
    }

    Cursor take(long count) {
        int from = at;
        skip(count);
        return new Cursor(bytes, from, at, widths);
    }

    byte[] bytes(long count) {
        int from = at;
        skip(count);
        return Arrays.copyOfRange(bytes, from, at);
    }

    int u8() {
        return (int) bits(1);
    }

    int u16() {
        return (int) bits(2);
    }

    long u32() {
        return bits(4);
    }

    long bits(int width) {
        Refusal.damagedUnless(width <= Long.BYTES, "a number is wider than 8 bytes");
        skip(width);
        long value = 0;
        for (int i = 1; i <= width; i++) {
            value = (value << 8) | (bytes[at - i] & 0xff);
        }
        return value;
    }

    long count(int width) {
        long value = bits(width);
        Refusal.damagedUnless(value >= 0, "a size or an address is 2^63 or more");
        return value;
    }

    long length() {
        return count(widths.length());
    }

    long countOrUndefined(int width) {
        long value = bits(width);
        if (value == -1L >>> (Long.SIZE - Byte.SIZE * width)) {
            return UNDEFINED;
        }
        Refusal.damagedUnless(value >= 0, "a size or an address is 2^63 or more");
        return value;
    }

    long address() {
        return countOrUndefined(widths.address());
    }

    /** Reads a name and the zero after it. */
    String name() {
        int from = at;
        int last = u8();
        while (last != 0) {
            last = u8();
        }
        return new String(bytes, from, at - 1 - from, StandardCharsets.UTF_8);
    }

    String name(long length) {
        return new String(bytes(length), StandardCharsets.UTF_8);
    }

    Cursor expect(String signature) {
        for (int i = 0; i < signature.length(); i++) {
            if (u8() != signature.charAt(i)) {
                throw Refusal.damaged("a block lacks its signature " + signature);
            }
        }
        return this;
    }

    int version(int lowest, int highest, String structure) {
        int version = u8();
        if (version < lowest) {
            throw Refusal.damaged("its " + structure + " has the version " + version);
        }
        if (version > highest) {
            throw Refusal.unsupported(
                    "its " + structure + " has the unknown version " + version
                            + "; unless the file is damaged, rewrite it in an older format with h5repack --low=0 --high=2 IN OUT");
        }
        return version;
    }
}
