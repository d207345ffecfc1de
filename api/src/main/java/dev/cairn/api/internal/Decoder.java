package dev.cairn.api.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Reads what an {@link Encoder} wrote. No count can make it allocate more than a small multiple of its input. */
public final class Decoder {
    private final byte[] bytes;
    private final int end;
    private int position;

    public Decoder(byte[] bytes) {
        this(ByteBuffer.wrap(bytes));
    }

    /** Reads the remaining bytes of a heap buffer, with no copy. */
    public Decoder(ByteBuffer heap) {
        bytes = heap.array();
        position = heap.arrayOffset() + heap.position();
        end = position + heap.remaining();
    }

    public boolean hasMore() {
        return position < end;
    }

    /** A mark for {@link #from}. */
    public int position() {
        return position;
    }

    /** Another reader of the same bytes. */
    public Decoder from(int mark) {
        return new Decoder(ByteBuffer.wrap(bytes, mark, end - mark));
    }

    public long number() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[Objects.checkIndex(position++, end)];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    public int integer() {
        return Math.toIntExact(number());
    }

    /** The number of items that follow, each of at least one byte. */
    public int count() {
        int count = integer();
        return Objects.checkIndex(count, end - position + 1);
    }

    public long signed() {
        long folded = number();
        return (folded >>> 1) ^ -(folded & 1);
    }

    public boolean flag() {
        return number() != 0;
    }

    public long[] numbers() {
        long[] values = new long[count()];
        for (int i = 0; i < values.length; i++) {
            values[i] = number();
        }
        return values;
    }

    public int[] ints() {
        int[] values = new int[count()];
        take(Math.multiplyExact(4, values.length))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .get(values);
        return values;
    }

    public String text() {
        int length = count();
        position += length;
        return new String(bytes, position - length, length, StandardCharsets.UTF_8);
    }

    public byte[] bytes() {
        int length = count();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    /** The same as {@link #bytes}, with no copy. */
    public ByteBuffer view() {
        return take(count());
    }

    public <T> List<T> list(Function<Decoder, T> item) {
        int count = count();
        List<T> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            items.add(item.apply(this));
        }
        return items;
    }

    public <T> Map<String, T> map(Function<Decoder, T> value) {
        Map<String, T> entries = new LinkedHashMap<>();
        for (int i = count(); i > 0; i--) {
            entries.put(text(), value.apply(this));
        }
        return entries;
    }

    private ByteBuffer take(int length) {
        Objects.checkFromIndexSize(position, length, end);
        position += length;
        return ByteBuffer.wrap(bytes, position - length, length);
    }
}
