package dev.cairn.storage.internal.codec;

import java.nio.ByteBuffer;

/** HDF5's shuffle filter: the first bytes of all elements, then the second bytes, and so on. Buffers are little-endian. */
public final class Shuffle {
    private static final int GROUP = Long.BYTES;

    private Shuffle() {}

    /** Shuffles the first {@code count} elements, of {@code width} bytes each. */
    public static void apply(ByteBuffer cells, ByteBuffer planes, int count, int width) {
        long[] square = new long[GROUP];
        int done = 0;
        for (; GROUP % width == 0 && done + GROUP <= count; done += GROUP) {
            for (int i = 0; i < GROUP; i++) {
                square[i] = get(cells, (done + i) * width, width);
            }
            transpose(square);
            for (int plane = 0; plane < width; plane++) {
                planes.putLong(plane * count + done, square[plane]);
            }
        }
        for (int plane = 0; plane < width; plane++) {
            for (int i = done; i < count; i++) {
                planes.put(plane * count + i, cells.get(i * width + plane));
            }
        }
    }

    /** The inverse of {@link #apply}. */
    public static void undo(ByteBuffer planes, ByteBuffer cells, int count, int width) {
        long[] square = new long[GROUP];
        int done = 0;
        for (; GROUP % width == 0 && done + GROUP <= count; done += GROUP) {
            for (int plane = 0; plane < width; plane++) {
                square[plane] = planes.getLong(plane * count + done);
            }
            transpose(square);
            for (int i = 0; i < GROUP; i++) {
                put(cells, (done + i) * width, width, square[i]);
            }
        }
        for (int plane = 0; plane < width; plane++) {
            for (int i = done; i < count; i++) {
                cells.put(i * width + plane, planes.get(plane * count + i));
            }
        }
    }

    private static long get(ByteBuffer cells, int at, int width) {
        return width == 8
                ? cells.getLong(at)
                : width == 4 ? cells.getInt(at) : width == 2 ? cells.getShort(at) : cells.get(at);
    }

    private static void put(ByteBuffer cells, int at, int width, long bits) {
        switch (width) {
            case 8 -> cells.putLong(at, bits);
            case 4 -> cells.putInt(at, (int) bits);
            case 2 -> cells.putShort(at, (short) bits);
            default -> cells.put(at, (byte) bits);
        }
    }

    /** Transposes 8 by 8 bytes, by swapping the corners of ever smaller squares. */
    private static void transpose(long[] rows) {
        for (int i = 0; i < 4; i++) {
            swap(rows, i, 4, 0x00000000ffffffffL);
        }
        for (int i = 0; i < 2; i++) {
            swap(rows, i, 2, 0x0000ffff0000ffffL);
            swap(rows, i + 4, 2, 0x0000ffff0000ffffL);
        }
        for (int i = 0; i < 4; i++) {
            swap(rows, 2 * i, 1, 0x00ff00ff00ff00ffL);
        }
    }

    private static void swap(long[] rows, int row, int distance, long mask) {
        long difference = ((rows[row] >>> (8 * distance)) ^ rows[row + distance]) & mask;
        rows[row] ^= difference << (8 * distance);
        rows[row + distance] ^= difference;
    }
}
