package dev.cairn.storage.internal.directory;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.api.internal.Slab;
import dev.cairn.storage.internal.catalog.IndexRanks;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.format.Alignment;
import dev.cairn.storage.internal.format.FileFinisher;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.ShardWriter;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One rank's writes to the shared file. Its planned extents lie back to back, after those of the ranks below. Appended ones
 * are gathered to a few MiB, and lie where rank 0 says, so that no rank waits for a slower one to get as far.
 */
final class FileWriter implements CheckpointWriter {
    /** The disk starts on the first chunks while the rest are being packed. */
    private static final long WRITE_BEHIND_BYTES = 32 << 20;

    private static final long MIN_GATHERED_BYTES = 4 << 20;
    private static final long MAX_GATHERED_BYTES = 16 << 20;
    /** What is gathered loses half a block to the alignment on average, so it should hold several. */
    private static final long GATHERED_BLOCKS = 8;

    private final OpenFile file;
    private final UUID id;
    private final Alignment alignment;
    private final FileSpool spool;
    private final Context context;
    private final RankGroup ranks;
    private final List<ChunkRecord> written = new ArrayList<>();
    private final List<ChunkRecord> gathered = new ArrayList<>();
    private @Nullable Slab buffer;
    private int gatheredBytes;
    private long bufferBytes;
    private long plannedAddress;
    private long unsyncedBytes;
    /** The end of the planned extents of all ranks; on rank 0, of the appended ones too. */
    private long end;

    private long lastAppender = -1;

    FileWriter(OpenFile file, UUID id, Alignment alignment, FileSpool spool, Context context) {
        this.file = file;
        this.id = id;
        this.alignment = alignment;
        this.spool = spool;
        this.context = context;
        ranks = context.ranks();
    }

    @Override
    public void reserve(long plannedBytes, long appendedBytes) {
        long start = ranks.rank() == 0 ? Header.END : 0;
        RankGroup.Sums sums = ranks.sums(Map.of("", alignment.up(Math.addExact(start, plannedBytes))));
        plannedAddress = start + sums.below().getOrDefault("", 0L);
        end = sums.total().getOrDefault("", 0L);
        bufferBytes = Math.min(
                appendedBytes,
                Math.max(MIN_GATHERED_BYTES, Math.min(MAX_GATHERED_BYTES, GATHERED_BLOCKS * alignment.bytes())));
        if (appendedBytes >= 0 && ranks.rank() == 0) {
            context.root().serve(this::allocate);
        }
    }

    private synchronized long allocate(long rank, long bytes) {
        long address = rank == lastAppender ? end : alignment.up(end);
        end = Math.addExact(address, bytes);
        lastAppender = rank;
        return address;
    }

    @Override
    public void write(Extent extent) {
        writeAt(plannedAddress, extent);
        plannedAddress = Math.addExact(plannedAddress, extent.bytes().remaining());
    }

    private void writeAt(long address, Extent extent) {
        for (ChunkRecord chunk : extent.chunks()) {
            written.add(chunk.movedBy(address));
        }
        context.phases().accept(Phase.WRITE);
        file.write(extent.bytes(), address);
        unsyncedBytes += extent.bytes().remaining();
        if (unsyncedBytes >= WRITE_BEHIND_BYTES) {
            unsyncedBytes = 0;
            file.startSync();
        }
        context.phases().accept(Phase.PACK);
    }

    @Override
    public void append(Extent extent) {
        int bytes = extent.bytes().remaining();
        if (buffer != null && gatheredBytes + bytes > buffer.capacity()) {
            writeGathered();
        }
        if (buffer == null) {
            buffer = context.pool().take((int) Math.max(bufferBytes, bytes));
        }
        buffer.slice(gatheredBytes, bytes).put(extent.bytes().duplicate());
        extent.chunks().forEach(chunk -> gathered.add(chunk.movedBy(gatheredBytes)));
        gatheredBytes += bytes;
    }

    private void writeGathered() {
        Slab full = buffer;
        if (full != null) {
            writeAt(context.root().ask(gatheredBytes), new Extent(full.slice(0, gatheredBytes), gathered));
            context.pool().give(full);
            gathered.clear();
            buffer = null;
            gatheredBytes = 0;
        }
    }

    @Override
    public Spool spool() {
        return spool;
    }

    @Override
    public long finish(
            List<StoredArray> arrays, IndexRanks indexRanks, ByteBuffer pieces, @Nullable Manifest manifest) {
        if (bufferBytes >= 0) {
            writeGathered();
            context.root().finish();
            end = ranks.broadcast(() -> new Encoder().number(alignment.up(end))).number();
        }
        context.phases().accept(Phase.METADATA);
        Outbox outbox = new Outbox();
        for (int number = 0; number < written.size(); number++) {
            Heartbeat.count(number);
            ChunkRecord chunk = written.get(number);
            chunk.encode(outbox.to(indexRanks.rankOf(chunk.array(), chunk.chunk())));
        }
        written.clear();
        List<ChunkRecord> indexed = new ArrayList<>();
        Message.forEachRecord(ranks.route(outbox), (in, rank) -> indexed.add(ChunkRecord.decode(in)));

        ShardWriter shard = new ShardWriter(arrays, indexRanks, indexed, pieces);
        List<ByteBuffer> outlines = ranks.gather(shard.outline());
        Decoder place = ranks.scatter(() -> shard.place(outlines, end, alignment));
        List<ByteBuffer> receipts = ranks.gather(shard.write(file, place));
        return manifest == null ? 0 : new FileFinisher(shard, receipts).finish(file, id, manifest);
    }

    @Override
    public void sync() {
        if (file.isWritten()) {
            file.sync();
        }
        file.close();
    }

    @Override
    public void release() {
        file.abandon();
        spool.discard();
    }
}
