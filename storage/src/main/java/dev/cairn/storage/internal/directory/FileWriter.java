package dev.cairn.storage.internal.directory;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.storage.internal.catalog.IndexRanks;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.format.Alignment;
import dev.cairn.storage.internal.format.FileFinisher;
import dev.cairn.storage.internal.format.ShardWriter;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.CheckpointWriter.Extent;
import dev.cairn.storage.internal.store.ChunkDirectory;
import dev.cairn.storage.internal.store.StoredSize;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One rank's writes to a checkpoint of one file, which all ranks share. */
final class FileWriter implements CheckpointWriter {
    private final OpenFile file;
    private final UUID id;
    private final Alignment alignment;
    private final FileSpool spool;
    private final RankGroup ranks;
    private final ExtentWriter extents;
    private List<StoredArray> arrays = List.of();

    FileWriter(OpenFile file, UUID id, Alignment alignment, FileSpool spool, Context context) {
        this.file = file;
        this.id = id;
        this.alignment = alignment;
        this.spool = spool;
        ranks = context.ranks();
        extents = new ExtentWriter(() -> file, WriterGroups.together(ranks), alignment, context);
    }

    @Override
    public void reserve(List<StoredArray> all, long plannedBytes, long appendedBytes) {
        arrays = all;
        extents.reserve(plannedBytes, appendedBytes);
    }

    @Override
    public void write(Extent extent) {
        extents.write(extent);
    }

    @Override
    public void append(Extent extent) {
        extents.append(extent);
    }

    @Override
    public Spool spool() {
        return spool;
    }

    @Override
    public StoredSize finish(IndexRanks indexRanks, ByteBuffer pieces, @Nullable Manifest manifest) {
        long end = extents.finish();
        ShardWriter shard = ShardWriter.ofFile(
                arrays,
                indexRanks::maxRun,
                ChunkDirectory.toIndexRanks(extents.takeWritten(), indexRanks, ranks),
                pieces);
        List<ByteBuffer> outlines = ranks.gather(shard.outline());
        Decoder place = ranks.scatter(() -> shard.place(outlines, end, alignment));
        List<ByteBuffer> receipts = ranks.gather(shard.write(file::write, place));
        return manifest == null ? StoredSize.NONE : new FileFinisher(shard, receipts, file::write, id).finish(manifest);
    }

    @Override
    public void sync() {
        file.syncAndClose();
    }

    @Override
    public void release() {
        file.abandon();
        spool.discard();
    }
}
