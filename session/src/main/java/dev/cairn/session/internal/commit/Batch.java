package dev.cairn.session.internal.commit;

import dev.cairn.api.CairnException;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.internal.plan.CommitPlan;
import dev.cairn.session.internal.plan.Coverage;
import dev.cairn.session.internal.plan.Fragments;
import dev.cairn.storage.internal.codec.ChunkCodec;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.CheckpointWriter.Extent;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Chunks that are put together in one buffer and become one extent. Either all of them are to be compressed, or none. */
final class Batch {
    private static final ByteBuffer ZEROS = ByteBuffer.allocate(64 << 10);

    /** A chunk, by its first assigned row, and the byte of the buffer where it starts. */
    record Slot(Batch batch, int row, ChunkGrid grid, int offset) {
        Strided placeOf(Selection selection) {
            return selection.inChunk(grid, offset / grid.type().bytes());
        }
    }

    final List<Slot> slots = new ArrayList<>();
    private final CommitPlan plan;
    private final SlabPool pool;
    private final CheckpointWriter.@Nullable Reuse reuse;
    private @Nullable Slab slab;
    private @Nullable Slab compressed;
    private @Nullable Extent extent;
    private int bytes;
    private int cleared;
    private int missing;

    Batch(CommitPlan plan, SlabPool pool, CheckpointWriter.@Nullable Reuse reuse) {
        this.reuse = reuse;
        this.plan = plan;
        this.pool = pool;
    }

    boolean hasRoomFor(int row) {
        ChunkGrid grid = plan.grid(plan.assigned().array(row));
        return bytes == 0
                || (grid.isCompressed() == isCompressed()
                        && bytes + SlabPool.padded(grid.storedBytes()) <= SlabPool.BATCH_BYTES);
    }

    boolean isCompressed() {
        return !slots.isEmpty() && slots.get(0).grid().isCompressed();
    }

    int length() {
        return bytes;
    }

    Slot add(int row) {
        Slot slot = new Slot(this, row, plan.grid(plan.assigned().array(row)), bytes);
        slots.add(slot);
        bytes += SlabPool.padded(slot.grid().storedBytes());
        return slot;
    }

    /** Counts the fragments that other ranks have yet to send. */
    void expect(int fragments) {
        missing += fragments;
    }

    boolean isComplete() {
        return missing == 0;
    }

    /** Takes a buffer with room for chunks that are yet to be added. */
    void reserve() {
        if (slab == null) {
            slab = pool.take(Math.max(bytes, SlabPool.BATCH_BYTES));
        }
    }

    /** The buffer. It is taken as late as can be, and every byte in it that no fragment will fill is zero. */
    Slab slab() {
        if (slab == null) {
            slab = pool.take(bytes);
        }
        for (; cleared < slots.size(); cleared++) {
            Slot slot = slots.get(cleared);
            ChunkGrid grid = slot.grid();
            int filled = Coverage.isFull(plan.assigned(), slot.row(), grid) ? grid.cellBytes() : 0;
            zero(slab, slot.offset() + filled, slot.offset() + SlabPool.padded(grid.storedBytes()));
            if (grid.maskBytes() > 0) {
                slab.slice(slot.offset() + grid.cellBytes(), grid.maskBytes())
                        .put(Coverage.mask(plan.assigned(), slot.row(), grid).toByteArray());
            }
        }
        return slab;
    }

    /** A reused buffer must not leak old bytes into the file. */
    private static void zero(Slab slab, int from, int to) {
        for (int at = from; at < to; at += ZEROS.capacity()) {
            int length = Math.min(ZEROS.capacity(), to - at);
            slab.slice(at, length).put(0, ZEROS, 0, length);
        }
    }

    /** Takes the checksums of the full batch, after compressing it if it is to be. It leaves out the chunks that are reused. */
    void seal() {
        extent = isCompressed() ? compress() : asExtent();
    }

    /** Of a sealed batch. */
    Extent extent() {
        return Objects.requireNonNull(extent);
    }

    private Extent compress() {
        int largest = 0;
        int room = 0;
        for (Slot slot : slots) {
            largest = Math.max(largest, slot.grid().cellBytes());
            room += compressedBound(slot.grid());
        }
        Slab scratch = pool.take(largest);
        Slab into = pool.take(room);
        compressed = into;
        try {
            return compress(scratch, into);
        } catch (RuntimeException | LinkageError e) {
            throw new CairnException(
                    "Compressing " + slots.get(0).grid().array().path() + " failed with " + e
                            + ". Zstandard unpacks its library to java.io.tmpdir, which must allow that; deflate needs none",
                    e);
        } finally {
            pool.give(scratch);
        }
    }

    private Extent asExtent() {
        Slab cells = slab();
        List<ChunkRecord> chunks = new ArrayList<>(slots.size());
        int at = 0;
        for (Slot slot : slots) {
            ChunkRecord chunk = chunk(slot, cells, slot.offset(), slot.grid().storedBytes());
            if (!isReused(slot, cells, chunk.checksum())) {
                int length = SlabPool.padded(chunk.length());
                if (at < slot.offset()) {
                    cells.slice(at, length).put(cells.slice(slot.offset(), length));
                }
                chunks.add(chunk.movedBy((long) at - slot.offset()));
                at += length;
            }
        }
        return new Extent(cells.slice(0, at), chunks);
    }

    private boolean isReused(Slot slot, Slab cells, int checksum) {
        Fragments assigned = plan.assigned();
        return reuse != null
                && reuse.has(
                        assigned.array(slot.row()),
                        assigned.chunk(slot.row()),
                        cells.slice(slot.offset(), slot.grid().storedBytes()),
                        checksum);
    }

    private Extent compress(Slab scratch, Slab into) {
        Slab cells = slab();
        List<ChunkRecord> chunks = new ArrayList<>();
        int at = 0;
        for (Slot slot : slots) {
            if (isReused(slot, cells, 0)) {
                continue;
            }
            ChunkGrid grid = slot.grid();
            int length = ChunkCodec.compress(
                    grid.compression(),
                    grid.elementBytes(),
                    cells.slice(slot.offset(), grid.cellBytes()),
                    scratch.slice(0, grid.cellBytes()),
                    into.slice(at, ChunkCodec.bound(grid.cellBytes())));
            into.slice(at + length, grid.maskBytes())
                    .put(cells.slice(slot.offset() + grid.cellBytes(), grid.maskBytes()));
            length += grid.maskBytes();
            chunks.add(chunk(slot, into, at, length));
            zero(into, at + length, at + SlabPool.padded(length));
            at += SlabPool.padded(length);
        }
        return new Extent(into.slice(0, at), chunks);
    }

    /** Room for a chunk that does not compress. */
    static int compressedBound(ChunkGrid grid) {
        return SlabPool.padded(ChunkCodec.bound(grid.storedBytes()));
    }

    private ChunkRecord chunk(Slot slot, Slab extent, int offset, int length) {
        Fragments assigned = plan.assigned();
        return ChunkRecord.in(extent, assigned.array(slot.row()), assigned.chunk(slot.row()), offset, length);
    }

    void release() {
        pool.give(slab());
        slab = null;
        if (compressed != null) {
            pool.give(compressed);
        }
    }
}
