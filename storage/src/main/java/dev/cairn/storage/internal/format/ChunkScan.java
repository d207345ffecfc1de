package dev.cairn.storage.internal.format;

import dev.cairn.api.StorageException;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Walks the chunk tables of a top file that is being written, with only one of them in memory. */
final class ChunkScan {
    /** The part of the chunks that a sparse array does not have. */
    static final int ABSENT = -1;

    interface RunVisitor {
        /** So many chunks from the first on lie in one part. */
        void visit(int part, long first, long count);
    }

    private static final int CHUNK_AT = 4;
    private static final int ADDRESS_AT = 12;

    private final OpenFile file;
    private final List<Section> tables;
    private ByteBuffer rows = ByteBuffer.allocate(0);
    private int loaded = -1;
    private int table;
    private int at;
    private int markedTable;
    private int markedAt;

    ChunkScan(OpenFile file, List<Shard> shards) {
        this.file = file;
        tables = shards.stream()
                .map(Shard::chunks)
                .filter(section -> section.length() > 0)
                .toList();
    }

    /** Goes through all chunks of the next array. */
    void next(int array, long chunks, RunVisitor visitor) {
        markedTable = table;
        markedAt = at;
        again(array, chunks, visitor);
    }

    /** Goes through the same array once more. */
    void again(int array, long chunks, RunVisitor visitor) {
        table = markedTable;
        at = markedAt;
        int part = ABSENT;
        long first = 0;
        long end = 0;
        for (; hasRow() && rows.getInt(at) == array; at += ChunkTable.ROW_BYTES) {
            long chunk = rows.getLong(at + CHUNK_AT);
            int itsPart = Part.numberAt(rows.getLong(at + ADDRESS_AT));
            if (chunk > end || itsPart != part) {
                visit(part, first, end, visitor);
                visit(ABSENT, end, chunk, visitor);
                part = itsPart;
                first = chunk;
            }
            end = chunk + 1;
        }
        visit(part, first, end, visitor);
        visit(ABSENT, end, chunks, visitor);
    }

    private static void visit(int part, long first, long end, RunVisitor visitor) {
        if (first < end) {
            visitor.visit(part, first, end - first);
        }
    }

    private boolean hasRow() {
        if (table < tables.size() && at == tables.get(table).length()) {
            table++;
            at = 0;
        }
        if (table < tables.size() && table != loaded) {
            load(tables.get(table));
            loaded = table;
        }
        return table < tables.size();
    }

    private void load(Section section) {
        if (rows.capacity() < section.length()) {
            rows = ByteBuffer.allocate(section.length()).order(ByteOrder.LITTLE_ENDIAN);
        }
        if (!file.read(rows.clear().limit(section.length()), section.address())
                || Section.checksum(rows) != section.checksum()) {
            throw new StorageException(
                    file.path()
                            + " does not give back what another rank has written to it and synced. Check the file system, or write one file and no parts");
        }
    }
}
