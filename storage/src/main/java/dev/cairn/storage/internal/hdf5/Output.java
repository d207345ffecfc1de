package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.LimitException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing run of little-endian bytes that knows its address in the file. Bytes past its end are always zero. */
final class Output {
    /** The address of something that does not exist. */
    static final long UNDEFINED = -1;

    private static final int MAX_BYTES = Integer.MAX_VALUE - 64;

    private final long baseAddress;
    private byte[] bytes;
    private int size;

    Output(long baseAddress, int capacity) {
        this.baseAddress = baseAddress;
        this.bytes = new byte[capacity];
    }

    /** The width of a field that must hold numbers up to {@code max}. */
    static int widthOf(long max) {
        return (Long.SIZE - Long.numberOfLeadingZeros(max | 1) + 7) / 8;
    }

    int size() {
        return size;
    }

    /** The address of the next byte. */
    long address() {
        return Math.addExact(baseAddress, size);
    }

    Output u8(int value) {
        int at = skip(1);
        bytes[at] = (byte) value;
        return this;
    }

    Output u16(int value) {
        return number(value, 2);
    }

    Output u32(long value) {
        return number(value, 4);
    }

    Output u64(long value) {
        return number(value, 8);
    }

    /** Appends the low {@code width} bytes of a number. */
    Output number(long value, int width) {
        set(skip(width), value, width);
        return this;
    }

    Output bytes(byte[] source) {
        return bytes(source, 0, source.length);
    }

    Output bytes(Output source, int from, int length) {
        return bytes(source.bytes, from, length);
    }

    private Output bytes(byte[] source, int from, int length) {
        int at = skip(length);
        System.arraycopy(source, from, bytes, at, length);
        return this;
    }

    Output ascii(String text) {
        int at = skip(text.length());
        for (int i = 0; i < text.length(); i++) {
            bytes[at + i] = (byte) text.charAt(i);
        }
        return this;
    }

    /** Appends zeros, and returns the position of the first. */
    int skip(long count) {
        long needed = size + count;
        if (needed > bytes.length) {
            grow(needed);
        }
        int start = size;
        size += (int) count;
        return start;
    }

    void set(int position, long value, int width) {
        for (int i = 0; i < width; i++) {
            bytes[position + i] = (byte) (value >>> (8 * i));
        }
    }

    void set(int position, byte[] source) {
        System.arraycopy(source, 0, bytes, position, source.length);
    }

    /** The checksum of everything from a position on. */
    int checksum(int from) {
        return Lookup3.hash(bytes, from, size);
    }

    /** Ends the structure that starts at a position with its checksum, and returns its address. */
    long seal(int start) {
        u32(checksum(start));
        return Math.addExact(baseAddress, start);
    }

    void clear() {
        Arrays.fill(bytes, 0, size, (byte) 0);
        size = 0;
    }

    ByteBuffer toBuffer() {
        return ByteBuffer.wrap(bytes, 0, size).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    private void grow(long needed) {
        if (needed > MAX_BYTES) {
            throw new LimitException("The names and attributes of this checkpoint take more than 2 GiB in HDF5;"
                    + " store the large attributes as arrays");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(needed + needed / 8, 2L * bytes.length)));
    }
}
