package dev.cairn.storage.internal.directory;

import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Search;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.util.Arrays;
import java.util.List;

/** The chunks that one rank had in a commit: the digest of each one's cells, and where it lies. A flat table, in the order of chunk tables. */
final class ChunkDigests {
    private static final int ARRAY = 0;
    private static final int CHUNK = 1;
    private static final int HIGH = 2;
    private static final int LOW = 3;
    private static final int ADDRESS = 4;
    private static final int LENGTH_AND_CHECKSUM = 5;
    private static final int WIDTH = 6;

    private long[] rows = new long[0];
    private int size;

    /** Adds a chunk in any order, before it is known where it lies. A digest of zero stands for none. */
    void add(int array, long chunk, long high, long low) {
        int at = Math.multiplyExact(size++, WIDTH);
        if (at == rows.length) {
            rows = Arrays.copyOf(rows, Math.multiplyExact(2, at + WIDTH));
        }
        rows[at + ARRAY] = array;
        rows[at + CHUNK] = chunk;
        rows[at + HIGH] = high;
        rows[at + LOW] = low;
    }

    /** Takes a record for each chunk that was added, in their final order, and sorts the rows to match. */
    void locate(List<ChunkRecord> sorted) {
        long[] ordered = new long[Math.multiplyExact(sorted.size(), WIDTH)];
        for (int row = 0; row < sorted.size(); row++) {
            ChunkRecord chunk = sorted.get(row);
            ordered[row * WIDTH + ARRAY] = chunk.array();
            ordered[row * WIDTH + CHUNK] = chunk.chunk();
            ordered[row * WIDTH + ADDRESS] = chunk.offset();
            ordered[row * WIDTH + LENGTH_AND_CHECKSUM] =
                    (long) chunk.length() << Integer.SIZE | Integer.toUnsignedLong(chunk.checksum());
        }
        long[] added = rows;
        int count = size;
        rows = ordered;
        size = sorted.size();
        for (int row = 0; row < count; row++) {
            Heartbeat.count(row);
            int at = row * WIDTH;
            System.arraycopy(
                    added, at + HIGH, rows, find((int) added[at + ARRAY], added[at + CHUNK]) * WIDTH + HIGH, 2);
        }
    }

    /** The row of a chunk, or -1. */
    int find(int array, long chunk) {
        int row = Search.first(size, each -> compare(each, array, chunk) >= 0);
        return row < size && compare(row, array, chunk) == 0 ? row : -1;
    }

    private int compare(int row, int array, long chunk) {
        long own = rows[row * WIDTH + ARRAY];
        return own != array ? Long.compare(own, array) : Long.compare(rows[row * WIDTH + CHUNK], chunk);
    }

    boolean hasDigest(int row, long high, long low) {
        return (high | low) != 0 && rows[row * WIDTH + HIGH] == high && rows[row * WIDTH + LOW] == low;
    }

    int checksum(int row) {
        return (int) rows[row * WIDTH + LENGTH_AND_CHECKSUM];
    }

    /** With the number that its array has now. */
    ChunkRecord record(int row, int array) {
        int at = row * WIDTH;
        return new ChunkRecord(
                array,
                rows[at + CHUNK],
                rows[at + ADDRESS],
                (int) (rows[at + LENGTH_AND_CHECKSUM] >>> Integer.SIZE),
                checksum(row));
    }
}
