package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.ElementType;
import dev.cairn.storage.internal.hdf5.ObjectTree;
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
                .putLong(row.address())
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
        int low = 0;
        int high = size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = compare(rows.getInt(middle * ROW_BYTES), rows.getLong(middle * ROW_BYTES + 4), array, chunk);
            if (order == 0) {
                return middle;
            }
            if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -1;
    }
}
