package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.PieceCodec;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.store.CellSource.Read;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cells of a checkpoint file. The shards of its writers are divided among the ranks that read, and each keeps its own. */
final class FileSource implements StoredCheckpoint.Source {

    /** Chunks that are only checked are dealt in runs of this many bytes of the file, which keeps their reads large. */
    private static final long CHECKED_RUN_BYTES = 4 << 20;

    private final CheckpointFile file;
    private final @Nullable PartFiles parts;
    private final Catalog catalog;
    private final Shards shards;
    private final int rank;
    private final int ranks;
    private final @Nullable ChunkGrid[] grids;
    private final Map<Integer, ChunkTable> tables = new HashMap<>();
    private final Map<Integer, ByteBuffer> pieces = new HashMap<>();

    private @Nullable Medium medium;
    /** That of the chunk which was last asked for. */
    private Shards.Span span;

    FileSource(CheckpointFile file, @Nullable PartFiles parts, FileCatalog stored, int rank, int ranks) {
        this.parts = parts;
        this.file = file;
        this.rank = rank;
        this.ranks = ranks;
        catalog = stored.catalog();
        shards = stored.shards();
        span = shards.spanOf(0, 0);
        grids = new ChunkGrid[catalog.arrays().size()];
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public int writers() {
        return shards.size();
    }

    @Override
    public ChunkGrid grid(int array) {
        ChunkGrid grid = grids[array];
        if (grid == null) {
            StoredArray stored = catalog.arrays().get(array);
            grid = ChunkGrid.of(stored.description(), stored.chunk());
            grids[array] = grid;
        }
        return grid;
    }

    @Override
    public int indexRankOf(int array, long chunk) {
        return readerOf(shardOf(array, chunk), ranks);
    }

    /** The shard whose table has this chunk, if any has. */
    private int shardOf(int array, long chunk) {
        if (!span.has(array, chunk)) {
            span = shards.spanOf(array, chunk);
        }
        return span.shard();
    }

    private ChunkTable table(int shard) {
        ChunkTable table = tables.get(shard);
        if (table == null) {
            table = file.chunks(shards.get(shard));
            tables.put(shard, table);
        }
        return table;
    }

    @Override
    public long @Nullable [] locate(int array, long chunk) {
        ChunkTable table = table(shardOf(array, chunk));
        int row = table.find(array, chunk);
        return row < 0 ? null : FileRun.locatorOf(table.get(row));
    }

    @Override
    public void forEachOwnChunk(ChunkTest test, ObjIntConsumer<Read> visitor) {
        for (int shard : shardsOf(rank, ranks)) {
            ChunkTable table = table(shard);
            for (int row = 0; row < table.size(); row++) {
                Heartbeat.count(row);
                if (test.passes(table.array(row), table.chunk(row))) {
                    long[] locator = FileRun.locatorOf(table.get(row));
                    int checker = (int) (file.positionOf(locator[FileRun.ADDRESS]) / CHECKED_RUN_BYTES % ranks);
                    visitor.accept(new Read(table.array(row), table.chunk(row), locator, -1), checker);
                }
            }
        }
    }

    @Override
    public List<Run> runs(List<Read> reads, int bytes, boolean inFlight) {
        return FileRun.group(file, this, reads, bytes, inFlight);
    }

    @Override
    public boolean allowsThreads() {
        return true;
    }

    @Override
    public Medium medium() {
        if (medium == null) {
            medium = Medium.of(file.path());
        }
        return medium;
    }

    @Override
    public Addresses addresses() {
        return new Addresses() {
            @Override
            public long size() {
                return file.size().bytes();
            }

            @Override
            public long start(long[] locator) {
                return file.positionOf(locator[FileRun.ADDRESS]);
            }

            @Override
            public long length(long[] locator) {
                return FileRun.paddedLength(locator);
            }
        };
    }

    private ByteBuffer pieceBytes(int shard) {
        return pieces.computeIfAbsent(shard, key -> file.pieces(shards.get(shard)));
    }

    @Override
    public Stream<PieceRecord> pieces(int shard) {
        return PieceCodec.stream(pieceBytes(shard));
    }

    @Override
    public Stream<PieceRecord> piecesOnce(int shard) {
        return PieceCodec.stream(file.pieces(shards.get(shard)));
    }

    @Override
    public void verifyStructures() {
        file.verifyStructures();
    }

    @Override
    public void verifyMetadata() {
        if (rank == 0) {
            file.verifyStructures();
        }
        if (parts != null) {
            parts.verifyStructures(rank, ranks);
        }
        for (int shard : shardsOf(rank, ranks)) {
            file.read(shards.get(shard).index(), "an HDF5 chunk index");
            pieceBytes(shard);
        }
    }

    @Override
    public String toString() {
        return file.path().toString();
    }

    @Override
    public void close() {
        file.close();
    }
}
