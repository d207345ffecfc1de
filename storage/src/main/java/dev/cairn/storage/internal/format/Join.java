package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.Dimensions;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Copies a checkpoint into one self-contained file, and checks all that it copies. It holds one shard at a time. */
public final class Join {
    private static final int STEP_BYTES = 4 << 20;
    private static final Alignment ALIGNMENT = new Alignment(Long.BYTES);

    private final CheckpointFile from;
    private final OpenFile to;
    private final Catalog catalog;
    private final Shards shards;
    private ByteBuffer buffer = ByteBuffer.allocate(STEP_BYTES);

    /** The address of the first byte in the buffer. */
    private long end = Header.END;

    private Join(CheckpointFile from, OpenFile to) {
        this.from = from;
        this.to = to;
        FileCatalog stored = FileCatalog.decode(new Decoder(from.catalog()), from.version());
        catalog = stored.catalog();
        shards = stored.shards();
    }

    /** The copy has the same id, ancestors and pieces. */
    public static void copy(CheckpointFile from, OpenFile to) {
        // An edit to an attribute would be lost in silence.
        from.verifyStructures();
        from.hold(1);
        new Join(from, to).copy();
    }

    private void copy() {
        List<StoredArray> arrays = catalog.arrays();
        long[] maxRuns = new long[arrays.size()];
        Arrays.fill(maxRuns, 1);
        long extentsEnd = end;
        for (Shard shard : shards) {
            int previous = -1;
            long run = 0;
            for (ChunkRecord chunk : chunksOf(shard)) {
                run = chunk.array() == previous ? run + 1 : 1;
                previous = chunk.array();
                maxRuns[previous] = Math.max(maxRuns[previous], run);
                extentsEnd = Math.addExact(extentsEnd, SlabPool.padded(chunk.length()));
            }
        }
        BiFunction<Shard, List<ChunkRecord>, ShardWriter> writers =
                (shard, chunks) -> ShardWriter.ofFile(arrays, array -> maxRuns[array], chunks, from.pieces(shard));
        List<ByteBuffer> outlines = shards.stream()
                .map(shard -> writers.apply(shard, chunksOf(shard)).outline().view())
                .toList();
        ShardWriter whole = ShardWriter.ofFile(arrays, array -> maxRuns[array], List.of(), ByteBuffer.allocate(0));
        List<Encoder> places = whole.place(outlines, extentsEnd, ALIGNMENT);
        List<ByteBuffer> receipts = new ArrayList<>();
        for (int rank = 0; rank < shards.size(); rank++) {
            Shard shard = shards.get(rank);
            receipts.add(writers.apply(shard, copyChunks(shard))
                    .write(to::write, new Decoder(places.get(rank).view()))
                    .view());
        }
        flush();
        new FileFinisher(whole, receipts, to::write, from.id())
                .finish(new CheckpointWriter.Manifest(
                        from.summary(), catalog.groups(), new Dimensions(arrays, catalog.groupPaths())));
    }

    private List<ChunkRecord> chunksOf(Shard shard) {
        ChunkTable table = from.chunks(shard);
        return IntStream.range(0, table.size()).mapToObj(table::get).toList();
    }

    /** Returns the chunks at their new addresses. */
    private List<ChunkRecord> copyChunks(Shard shard) {
        List<ChunkRecord> copied = new ArrayList<>();
        for (ChunkRecord chunk : chunksOf(shard)) {
            int length = SlabPool.padded(chunk.length());
            if (buffer.remaining() < length) {
                flush();
                buffer = buffer.capacity() < length ? ByteBuffer.allocate(length) : buffer;
            }
            int at = buffer.position();
            from.readChunks(buffer.slice(at, length), chunk.offset());
            StoredArray array = catalog.arrays().get(chunk.array());
            CheckpointFile.check(
                    from.pathAt(chunk.offset()),
                    () -> ChunkGrid.of(array.description(), array.chunk()).describe(chunk.chunk()),
                    chunk.checksum(),
                    buffer.slice(at, chunk.length()));
            copied.add(chunk.movedBy(end + at - chunk.offset()));
            buffer.position(at + length);
        }
        return copied;
    }

    private void flush() {
        to.write(buffer.flip(), end);
        end += buffer.remaining();
        buffer.clear();
    }
}
