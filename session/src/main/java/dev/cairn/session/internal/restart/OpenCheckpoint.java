package dev.cairn.session.internal.restart;

import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.session.internal.exchange.Peers;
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
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's hold on the checkpoint that is being read. The shards of its writers are divided among the ranks that read,
 * and each rank keeps those of its own that it has read.
 */
final class OpenCheckpoint implements Source {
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

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public int numberOf(String path) {
        return catalog.numberOf(path);
    }

    @Override
    public Set<String> groupPaths() {
        return catalog.groupPaths();
    }

    @Override
    public StoredGroup group(String path) {
        return catalog.group(path);
    }

    @Override
    public Stream<ChunkRecord> ownChunks() {
        return Arrays.stream(ownShards())
                .mapToObj(this::table)
                .flatMap(table -> IntStream.range(0, table.size()).mapToObj(table::get));
    }

    @Override
    public void read(List<ChunkRecord> run, Slab into) {
        ChunkRecord last = run.get(run.size() - 1);
        long start = run.get(0).address();
        file.readChunks(into.slice(0, (int) (last.address() - start) + SlabPool.padded(last.length())), start);
    }

    @Override
    public void check(ChunkRecord chunk, ByteBuffer stored) {
        file.check(chunk, stored, () -> grid(chunk.array()).describe(chunk.chunk()));
    }

    @Override
    public String toString() {
        return info.toString();
    }

    CheckpointInfo info() {
        return info;
    }

    void verifyStructures() {
        file.verifyStructures();
    }

    Catalog catalog() {
        return catalog;
    }

    @Override
    public boolean hasSameRanks() {
        return catalog.shards().size() == ranks;
    }

    @Override
    public ChunkGrid grid(int array) {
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

    @Override
    public int[] ownShards() {
        return IntStream.range(0, catalog.shards().size())
                .filter(shard -> readerOf(shard) == rank)
                .toArray();
    }

    @Override
    public int directoryOf(ChunkKey key) {
        return readerOf(catalog.shardOf(key.array(), key.chunk()));
    }

    private ChunkTable table(int shard) {
        return tables.computeIfAbsent(shard, key -> file.chunks(catalog.shards().get(shard)));
    }

    @Override
    public @Nullable ChunkRecord find(ChunkKey key) {
        ChunkTable table = table(catalog.shardOf(key.array(), key.chunk()));
        int row = table.find(key.array(), key.chunk());
        return row < 0 ? null : table.get(row);
    }

    private ByteBuffer pieceBytes(int shard) {
        return pieces.computeIfAbsent(shard, key -> file.pieces(catalog.shards().get(shard)));
    }

    @Override
    public List<PieceRecord> pieces(int shard) {
        return PieceCodec.decodeAll(pieceBytes(shard));
    }

    /** The same, for a caller that goes through all shards. */
    List<PieceRecord> piecesOnce(int shard) {
        return PieceCodec.decodeAll(file.pieces(catalog.shards().get(shard)));
    }

    @Override
    public void verifyMetadata() {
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
