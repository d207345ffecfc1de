package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Search;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** A shard's chunk records, sorted by array and chunk, in the form that they have in the file. */
public final class ChunkTable {
    static final int ROW_BYTES = 28;
    static final List<ObjectTree.Column> COLUMNS = List.of(
            new ObjectTree.Column("array", ElementType.INT),
            new ObjectTree.Column("chunk", ElementType.LONG),
            new ObjectTree.Column("address", ElementType.LONG),
            new ObjectTree.Column("length", ElementType.INT),
            new ObjectTree.Column("crc32c", ElementType.INT));

    private static final int ROW_INTS = ROW_BYTES / Integer.BYTES;

    private final int[] rows;
    /** Chunks are mostly looked up in order. */
    private int next;

    ChunkTable(ByteBuffer stored) {
        rows = new int[stored.limit() / Integer.BYTES];
        stored.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(rows);
    }

    static void append(ByteBuffer out, ChunkRecord row) {
        out.putInt(row.array())
                .putLong(row.chunk())
                .putLong(row.offset())
                .putInt(row.length())
                .putInt(row.checksum());
    }

    static int compare(int array, long chunk, int otherArray, long otherChunk) {
        return array != otherArray ? Integer.compare(array, otherArray) : Long.compare(chunk, otherChunk);
    }

    public int size() {
        return rows.length / ROW_INTS;
    }

    int array(int row) {
        return rows[row * ROW_INTS];
    }

    long chunk(int row) {
        return longAt(row * ROW_INTS + 1);
    }

    private long longAt(int at) {
        return (long) rows[at + 1] << Integer.SIZE | Integer.toUnsignedLong(rows[at]);
    }

    public ChunkRecord get(int row) {
        int at = row * ROW_INTS;
        return new ChunkRecord(array(row), chunk(row), longAt(at + 3), rows[at + 5], rows[at + 6]);
    }

    /** The row of a chunk, or -1. */
    public int find(int array, long chunk) {
        boolean follows = next < size() && compareRow(next, array, chunk) == 0;
        int row = follows ? next : Search.first(size(), each -> compareRow(each, array, chunk) >= 0);
        next = row + 1;
        return row < size() && compareRow(row, array, chunk) == 0 ? row : -1;
    }

    private int compareRow(int row, int array, long chunk) {
        return compare(array(row), chunk(row), array, chunk);
    }
}
