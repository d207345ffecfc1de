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

    private final ByteBuffer rows;

    ChunkTable(ByteBuffer rows) {
        this.rows = rows.order(ByteOrder.LITTLE_ENDIAN);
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
        return rows.limit() / ROW_BYTES;
    }

    public ChunkRecord get(int row) {
        int at = row * ROW_BYTES;
        return new ChunkRecord(
                rows.getInt(at),
                rows.getLong(at + 4),
                rows.getLong(at + 12),
                rows.getInt(at + 20),
                rows.getInt(at + 24));
    }

    /** The row of a chunk, or -1. */
    public int find(int array, long chunk) {
        int row = Search.first(size(), each -> compareRow(each, array, chunk) >= 0);
        return row < size() && compareRow(row, array, chunk) == 0 ? row : -1;
    }

    private int compareRow(int row, int array, long chunk) {
        return compare(rows.getInt(row * ROW_BYTES), rows.getLong(row * ROW_BYTES + 4), array, chunk);
    }
}
