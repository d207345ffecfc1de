package dev.cairn.session.internal.commit;

import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.internal.plan.Coverage;
import dev.cairn.session.internal.plan.Holding;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chunks that are put together in one buffer and go on together: to the file in one write, or to the compressor. */
final class Round {
    private static final ByteBuffer ZEROS = ByteBuffer.allocate(64 << 10);

    /** A chunk and the byte of the buffer where it starts. */
    record Slot(Holding holding, ChunkGrid grid, int offset) {
        Strided placeOf(Selection selection) {
            return selection.inChunk(grid, offset / grid.type().bytes());
        }
    }

    private final List<Slot> slots = new ArrayList<>();
    private final SlabPool pool;
    private @Nullable Slab slab;
    private int bytes;
    private int cleared;
    private int missing;

    Round(SlabPool pool) {
        this.pool = pool;
    }

    List<Slot> slots() {
        return slots;
    }

    boolean hasRoomFor(ChunkGrid grid) {
        return bytes == 0
                || (grid.isCompressed() == isCompressed()
                        && bytes + SlabPool.padded(grid.storedBytes()) <= SlabPool.BATCH_BYTES);
    }

    /** Either all chunks of a round are to be compressed, or none. */
    boolean isCompressed() {
        return !slots.isEmpty() && slots.get(0).grid().isCompressed();
    }

    int length() {
        return bytes;
    }

    Slot add(Holding holding, ChunkGrid grid) {
        Slot slot = new Slot(holding, grid, bytes);
        slots.add(slot);
        bytes += SlabPool.padded(grid.storedBytes());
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
            clear(slab, slots.get(cleared));
        }
        return slab;
    }

    private static void clear(Slab slab, Slot slot) {
        ChunkGrid grid = slot.grid();
        int filled = 0;
        for (Holding.Share share : slot.holding().shares()) {
            filled += share.selection().cells() * grid.type().bytes();
        }
        int end = slot.offset() + SlabPool.padded(grid.storedBytes());
        for (int at = slot.offset() + (filled == grid.cellBytes() ? filled : 0); at < end; at += ZEROS.capacity()) {
            int length = Math.min(ZEROS.capacity(), end - at);
            slab.slice(at, length).put(0, ZEROS, 0, length);
        }
        if (grid.maskBytes() > 0) {
            slab.slice(slot.offset() + grid.cellBytes(), grid.maskBytes())
                    .put(Coverage.mask(slot.holding(), grid).toByteArray());
        }
    }

    /** The stored bytes of one chunk. */
    ByteBuffer bytesOf(Slot slot) {
        return slab().slice(slot.offset(), slot.grid().storedBytes());
    }

    ByteBuffer bytes() {
        return slab().slice(0, bytes);
    }

    void release() {
        pool.give(slab());
        slab = null;
    }
}
