package dev.cairn.api.internal;

import dev.cairn.api.LimitException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;

/** Builds the bytes of a message or a table. {@link Decoder} reads them; docs/format.md defines the forms. */
public final class Encoder {
    private static final int MAX_BYTES = Integer.MAX_VALUE - 64;

    private byte[] bytes = new byte[64];
    private int size;

    /** A number in 7-bit groups, least significant first: short if it is small and not negative. */
    public Encoder number(long value) {
        reserve(10);
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    /** A number that is short if it is near zero, on either side. */
    public Encoder signed(long value) {
        return number((value << 1) ^ (value >> 63));
    }

    /** As {@link #signed} for the first values, but with no branch on their lengths, which in a long list are hard to predict. */
    public Encoder eachSigned(long[] values, int count) {
        reserve(10L * count);
        for (int i = 0; i < count; i++) {
            long folded = (values[i] << 1) ^ (values[i] >> 63);
            if (folded >>> 35 != 0) {
                number(folded);
                continue;
            }
            int at = size;
            int length = (Long.SIZE + 6 - Long.numberOfLeadingZeros(folded | 1)) / 7;
            bytes[at] = (byte) (folded | 0x80);
            bytes[at + 1] = (byte) (folded >>> 7 | 0x80);
            bytes[at + 2] = (byte) (folded >>> 14 | 0x80);
            bytes[at + 3] = (byte) (folded >>> 21 | 0x80);
            bytes[at + 4] = (byte) (folded >>> 28);
            bytes[at + length - 1] &= 0x7f;
            size = at + length;
        }
        return this;
    }

    public Encoder flag(boolean value) {
        return number(value ? 1 : 0);
    }

    public Encoder numbers(long[] values) {
        number(values.length);
        for (long value : values) {
            number(value);
        }
        return this;
    }

    /** Ints at their full width: quicker than {@link #numbers} for long lists. */
    public Encoder ints(int[] values) {
        number(values.length);
        reserve(4L * values.length);
        ByteBuffer.wrap(bytes, size, 4 * values.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .put(values);
        size += 4 * values.length;
        return this;
    }

    public Encoder text(String value) {
        return bytes(value.getBytes(StandardCharsets.UTF_8));
    }

    public Encoder bytes(byte[] value) {
        number(value.length);
        reserve(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
        return this;
    }

    public Encoder bytes(ByteBuffer value) {
        int length = value.remaining();
        number(length);
        reserve(length);
        value.get(value.position(), bytes, size, length);
        size += length;
        return this;
    }

    public <T> Encoder list(Collection<T> items, BiConsumer<Encoder, T> item) {
        number(items.size());
        for (T each : items) {
            item.accept(this, each);
        }
        return this;
    }

    public <T> Encoder map(Map<String, T> entries, BiConsumer<Encoder, T> value) {
        number(entries.size());
        for (Map.Entry<String, T> entry : entries.entrySet()) {
            value.accept(text(entry.getKey()), entry.getValue());
        }
        return this;
    }

    public int size() {
        return size;
    }

    /** The bytes so far, with no copy. */
    public ByteBuffer view() {
        return ByteBuffer.wrap(bytes, 0, size);
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(long more) {
        if (size + more > bytes.length) {
            grow(size + more);
        }
    }

    private void grow(long needed) {
        if (needed > MAX_BYTES) {
            throw new LimitException(
                    "One rank's descriptions pass the limit of 2 GiB; spread the pieces over more ranks");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(needed + 16, 2L * bytes.length)));
    }
}
