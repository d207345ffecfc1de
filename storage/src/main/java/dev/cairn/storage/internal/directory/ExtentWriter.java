package dev.cairn.storage.internal.directory;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.api.internal.Slab;
import dev.cairn.storage.internal.format.Alignment;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.CheckpointWriter.Extent;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Places one rank's extents in the file of its group. Planned ones lie back to back, after those of the ranks below. Appended
 * ones are gathered to a few MiB, and lie where rank 0 says, so that no rank waits for a slower one to get as far.
 */
final class ExtentWriter {
    /** The disk starts on the first chunks while the rest are being packed. */
    private static final long WRITE_BEHIND_BYTES = 32 << 20;

    private static final long MIN_GATHERED_BYTES = 4 << 20;
    private static final long MAX_GATHERED_BYTES = 16 << 20;

    /** What is gathered loses half a block to the alignment on average, so it should hold several. */
    private static final long GATHERED_BLOCKS = 8;

    private final Supplier<OpenFile> file;
    private final WriterGroups writers;
    private final Alignment alignment;
    private final CheckpointWriter.Context context;
    private final List<ChunkRecord> written = new ArrayList<>();
    private final List<ChunkRecord> gathered = new ArrayList<>();
    private @Nullable Slab buffer;
    private int gatheredBytes;
    private long bufferBytes;
    private long plannedAddress;
    private long unsyncedBytes;

    /** The end of the extents in this rank's file, as far as it knows. */
    private long end;

    /** On rank 0, for each file: the end of its extents, and the rank that has the last. */
    private long[] ends = {};

    private long[] lastAppenders = {};

    ExtentWriter(Supplier<OpenFile> file, WriterGroups writers, Alignment alignment, CheckpointWriter.Context context) {
        this.file = file;
        this.writers = writers;
        this.alignment = alignment;
        this.context = context;
    }

    /** Collective, as {@link CheckpointWriter#reserve}. */
    void reserve(long plannedBytes, long appendedBytes) {
        plannedAddress = writers.leads() ? Header.END : 0;
        end = alignment.up(Math.addExact(plannedAddress, plannedBytes));
        if (writers.areAlone()) {
            return;
        }
        String own = Integer.toString(writers.own());
        RankGroup.Sums sums = context.ranks().sums(Map.of(own, end));
        plannedAddress += sums.below().getOrDefault(own, 0L);
        end = sums.total().getOrDefault(own, 0L);
        bufferBytes = Math.min(
                appendedBytes,
                Math.max(MIN_GATHERED_BYTES, Math.min(MAX_GATHERED_BYTES, GATHERED_BLOCKS * alignment.bytes())));
        if (appendedBytes >= 0 && context.ranks().rank() == 0) {
            ends = new long[writers.count()];
            Arrays.setAll(ends, group -> sums.total().getOrDefault(Integer.toString(group), 0L));
            lastAppenders = new long[ends.length];
            Arrays.fill(lastAppenders, -1);
            context.root().serve(this::allocate);
        }
    }

    private synchronized long allocate(long rank, long bytes) {
        int group = writers.groupOf((int) rank);
        long address = rank == lastAppenders[group] ? ends[group] : alignment.up(ends[group]);
        ends[group] = Math.addExact(address, bytes);
        lastAppenders[group] = rank;
        return address;
    }

    void write(Extent extent) {
        writeAt(plannedAddress, extent);
        plannedAddress = Math.addExact(plannedAddress, extent.bytes().remaining());
    }

    private void writeAt(long address, Extent extent) {
        if (extent.chunks().isEmpty()) {
            return;
        }
        for (ChunkRecord chunk : extent.chunks()) {
            written.add(chunk.movedBy(address));
        }
        context.phases().accept(Phase.WRITE);
        file.get().write(extent.bytes(), address);
        unsyncedBytes += extent.bytes().remaining();
        if (unsyncedBytes >= WRITE_BEHIND_BYTES) {
            unsyncedBytes = 0;
            file.get().startSync();
        }
        context.phases().accept(Phase.PACK);
    }

    void append(Extent extent) {
        int bytes = extent.bytes().remaining();
        if (writers.areAlone() || bytes == 0) {
            writeAt(end, extent);
            end = Math.addExact(end, bytes);
            return;
        }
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

    /** Collective. Returns the end of the extents in this rank's file, aligned. */
    long finish() {
        if (!writers.areAlone() && bufferBytes >= 0) {
            writeGathered();
            context.root().finish();
            end = context.ranks().broadcast(() -> new Encoder().numbers(ends)).numbers()[writers.own()];
        }
        context.phases().accept(Phase.METADATA);
        return alignment.up(end);
    }

    /** After {@link #finish}: hands over the records of the chunks, with their offsets in the file. */
    List<ChunkRecord> takeWritten() {
        List<ChunkRecord> all = new ArrayList<>(written);
        written.clear();
        return all;
    }
}
