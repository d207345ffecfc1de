package dev.cairn.session.internal.restart;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.plan.ChunkGrid;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.storage.internal.format.Catalog;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.ChunkRecord;
import dev.cairn.storage.internal.format.ChunkTable;
import dev.cairn.storage.internal.format.PieceCodec;
import dev.cairn.storage.internal.format.StoredArray;
import dev.cairn.storage.internal.format.Summary;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's hold on the checkpoint that is being read. The shards of its writers are divided among the ranks that read,
 * and each rank keeps those of its own that it has read.
 */
final class OpenCheckpoint implements AutoCloseable {
    private final CheckpointFile file;
    private final CheckpointInfo info;
    private final Catalog catalog;
    private final int rank;
    private final int ranks;
    private final @Nullable ChunkGrid[] grids;
    private final Map<Integer, ChunkTable> tables = new HashMap<>();
    private final Map<Integer, ByteBuffer> pieces = new HashMap<>();

    OpenCheckpoint(CheckpointFile file, Summary summary, Catalog catalog, Peers peers) {
        this.file = file;
        this.info = CheckpointInfo.of(file.path(), file.id(), summary);
        this.catalog = catalog;
        rank = peers.rank();
        ranks = peers.size();
        grids = new ChunkGrid[catalog.arrays().size()];
    }

    CheckpointFile file() {
        return file;
    }

    CheckpointInfo info() {
        return info;
    }

    Catalog catalog() {
        return catalog;
    }

    boolean hasSameRanks() {
        return catalog.shards().size() == ranks;
    }

    ChunkGrid grid(int array) {
        ChunkGrid grid = grids[array];
        if (grid == null) {
            StoredArray stored = catalog.arrays().get(array);
            grid = new ChunkGrid(stored.description(), stored.chunk());
            grids[array] = grid;
        }
        return grid;
    }

    private int readerOf(int shard) {
        return (int) ((long) shard * ranks / catalog.shards().size());
    }

    /** The shards that this rank reads. On the ranks that wrote the checkpoint, that is its own. */
    int[] ownShards() {
        return IntStream.range(0, catalog.shards().size())
                .filter(shard -> readerOf(shard) == rank)
                .toArray();
    }

    int directoryOf(ChunkKey key) {
        return readerOf(catalog.shardOf(key.array(), key.chunk()));
    }

    ChunkTable table(int shard) {
        return tables.computeIfAbsent(shard, key -> file.chunks(catalog.shards().get(shard)));
    }

    /** Null for a chunk of a sparse array that was never written. */
    @Nullable
    ChunkRecord find(ChunkKey key) {
        ChunkTable table = table(catalog.shardOf(key.array(), key.chunk()));
        int row = table.find(key.array(), key.chunk());
        return row < 0 ? null : table.get(row);
    }

    private ByteBuffer pieceBytes(int shard) {
        return pieces.computeIfAbsent(shard, key -> file.pieces(catalog.shards().get(shard)));
    }

    /** The pieces that one rank wrote, in its order. */
    List<PieceRecord> pieces(int shard) {
        List<PieceRecord> records = new ArrayList<>();
        for (Decoder in = new Decoder(pieceBytes(shard)); in.hasMore(); ) {
            records.add(PieceCodec.decode(in));
        }
        return records;
    }

    /** Checks this rank's share of all but the chunks. */
    void verifyMetadata() {
        if (rank == 0) {
            file.verifyStructures();
        }
        for (int shard : ownShards()) {
            file.verifyIndex(catalog.shards().get(shard));
            pieceBytes(shard);
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
