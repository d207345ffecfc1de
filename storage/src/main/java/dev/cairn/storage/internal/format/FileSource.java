package dev.cairn.storage.internal.format;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Search;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.PieceCodec;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.codec.ChunkCodec;
import dev.cairn.storage.internal.store.ChunkRecord;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The cells of a checkpoint file. The shards of its writers are divided among the ranks that read, and each keeps its own. */
final class FileSource implements StoredCheckpoint.Source {
    /** Small chunks are read this many bytes at a time, which stay in the cache until they are copied. */
    private static final int READ_BYTES = 256 << 10;
    /** Chunks that are only checked are dealt in runs of this many bytes of the file, which keeps their reads large. */
    private static final long CHECKED_RUN_BYTES = 4 << 20;

    private static final int ADDRESS = 0;
    private static final int LENGTH = 1;
    private static final int CHECKSUM = 2;

    private final CheckpointFile file;
    private final Catalog catalog;
    private final List<Shard> shards;
    private final int[] shardsWithChunks;
    private final int rank;
    private final int ranks;
    private final @Nullable ChunkGrid[] grids;
    private final Map<Integer, ChunkTable> tables = new HashMap<>();
    private final Map<Integer, ByteBuffer> pieces = new HashMap<>();

    FileSource(CheckpointFile file, FileCatalog stored, int rank, int ranks) {
        this.file = file;
        this.rank = rank;
        this.ranks = ranks;
        catalog = stored.catalog();
        shards = stored.shards();
        shardsWithChunks = IntStream.range(0, shards.size())
                .filter(shard -> shards.get(shard).chunks().length() > 0)
                .toArray();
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
        int after = Search.first(shardsWithChunks.length, i -> {
            Shard shard = shards.get(shardsWithChunks[i]);
            return ChunkTable.compare(shard.firstArray(), shard.firstChunk(), array, chunk) > 0;
        });
        return shardsWithChunks.length == 0 ? 0 : shardsWithChunks[Math.max(0, after - 1)];
    }

    private ChunkTable table(int shard) {
        return tables.computeIfAbsent(shard, key -> file.chunks(shards.get(shard)));
    }

    @Override
    public long @Nullable [] locate(int array, long chunk) {
        ChunkTable table = table(shardOf(array, chunk));
        int row = table.find(array, chunk);
        return row < 0 ? null : locatorOf(table.get(row));
    }

    private static long[] locatorOf(ChunkRecord chunk) {
        return new long[] {chunk.offset(), chunk.length(), Integer.toUnsignedLong(chunk.checksum())};
    }

    @Override
    public void forEachOwnChunk(ObjIntConsumer<Read> visitor) {
        for (int shard : shardsOf(rank, ranks)) {
            ChunkTable table = table(shard);
            for (int row = 0; row < table.size(); row++) {
                ChunkRecord chunk = table.get(row);
                visitor.accept(new Read(chunk.array(), chunk.chunk(), locatorOf(chunk), -1), (int)
                        (chunk.offset() / CHECKED_RUN_BYTES % ranks));
            }
        }
    }

    @Override
    public void read(List<Read> reads, Context context, Consumer<List<Decoded>> sink) {
        reads.sort(Comparator.comparingLong(read -> read.locator()[ADDRESS]));
        LongConsumer progress = context.progress()
                .apply(reads.stream().mapToLong(FileSource::paddedLength).sum());
        for (int from = 0, to = 0; from < reads.size(); from = to) {
            long start = reads.get(from).locator()[ADDRESS];
            long end = start;
            // Counted as expanded, since a run holds on to all of its cells.
            long bytes = 0;
            do {
                bytes += expandedBytes(reads.get(to));
                end += paddedLength(reads.get(to++));
            } while (to < reads.size()
                    && reads.get(to).locator()[ADDRESS] == end
                    && bytes + expandedBytes(reads.get(to)) <= READ_BYTES);
            readRun(reads.subList(from, to), start, (int) (end - start), context, sink);
            progress.accept(end - start);
        }
    }

    private static int paddedLength(Read read) {
        return SlabPool.padded((int) read.locator()[LENGTH]);
    }

    private int expandedBytes(Read read) {
        return SlabPool.padded(grid(read.array()).storedBytes());
    }

    private void readRun(List<Read> run, long start, int bytes, Context context, Consumer<List<Decoded>> sink) {
        Slab stored = context.pool().take(bytes);
        context.phases().accept(Phase.WRITE);
        file.readChunks(stored.slice(0, bytes), start);
        context.phases().accept(Phase.PACK);
        List<Decoded> chunks = new ArrayList<>(run.size());
        List<Slab> taken = new ArrayList<>(List.of(stored));
        for (Read read : run) {
            ChunkGrid grid = grid(read.array());
            int offset = (int) (read.locator()[ADDRESS] - start);
            int length = (int) read.locator()[LENGTH];
            CheckpointFile.check(
                    file.path(),
                    () -> grid.describe(read.chunk()),
                    (int) read.locator()[CHECKSUM],
                    stored.slice(offset, length));
            int cellBytes = length - grid.maskBytes();
            ByteBuffer mask = grid.maskBytes() == 0 ? null : stored.slice(offset + cellBytes, grid.maskBytes());
            if (grid.isCompressed() && read.ticket() >= 0) {
                taken.add(expand(read, stored.slice(offset, cellBytes), context.pool()));
                chunks.add(new Decoded(read, taken.get(taken.size() - 1), 0, mask));
            } else {
                chunks.add(new Decoded(read, stored, offset, mask));
            }
        }
        sink.accept(chunks);
        taken.forEach(context.pool()::give);
    }

    private Slab expand(Read read, ByteBuffer stored, SlabPool pool) {
        ChunkGrid grid = grid(read.array());
        int bytes = grid.cellBytes();
        Slab cells = pool.take(bytes);
        Slab scratch = pool.take(bytes);
        if (!ChunkCodec.expand(
                grid.compression(), grid.elementBytes(), stored, scratch.slice(0, bytes), cells.slice(0, bytes))) {
            throw CheckpointFile.damage(file.path(), grid.describe(read.chunk()) + " does not expand to its cells");
        }
        pool.give(scratch);
        return cells;
    }

    private ByteBuffer pieceBytes(int shard) {
        return pieces.computeIfAbsent(shard, key -> file.pieces(shards.get(shard)));
    }

    @Override
    public List<PieceRecord> pieces(int shard) {
        return PieceCodec.decodeAll(pieceBytes(shard));
    }

    @Override
    public List<PieceRecord> piecesOnce(int shard) {
        return PieceCodec.decodeAll(file.pieces(shards.get(shard)));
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
