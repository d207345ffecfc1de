package dev.cairn.session.internal.commit;

import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.session.internal.exchange.Courier;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.storage.internal.codec.ChunkCodec;
import dev.cairn.storage.internal.format.ChunkRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes rounds through the compressor, gathers the results into extents of a few MiB, and writes each where rank 0 says. */
final class CompressedExtents implements AutoCloseable {
    private static final long MIN_EXTENT_BYTES = 4 << 20;
    private static final long MAX_EXTENT_BYTES = 16 << 20;

    /** An extent loses half a block to the alignment on average, so it should hold several. */
    private static final long BLOCKS_PER_EXTENT = 8;

    private final Peers peers;
    private final Courier courier;
    private final Extents extents;
    private final Compressor compressor;
    private final Space space;
    private final int extentBytes;
    private final List<ChunkRecord> gathered = new ArrayList<>();
    private @Nullable Slab buffer;
    private int length;

    CompressedExtents(CommitPlan plan, Layout layout, Peers peers, Courier courier, Extents extents) {
        this.peers = peers;
        this.courier = courier;
        this.extents = extents;
        compressor = new Compressor(
                peers.environment(), peers.pool(), layout.compression().threads());
        space = new Space(peers, layout.alignment(), plan.dataEnd());
        long wanted = BLOCKS_PER_EXTENT * layout.alignment().bytes();
        long own = plan.holdings().stream()
                .map(holding -> plan.gridOf(holding.key()))
                .filter(ChunkGrid::isCompressed)
                .mapToLong(grid -> SlabPool.padded(ChunkCodec.bound(grid.storedBytes())))
                .sum();
        extentBytes = (int) Math.min(own, Math.max(MIN_EXTENT_BYTES, Math.min(MAX_EXTENT_BYTES, wanted)));
    }

    boolean hasRoom() {
        return compressor.hasRoom();
    }

    boolean isBusy() {
        return !compressor.isIdle();
    }

    /** Takes over a round, once there is room for it. */
    void append(Round round) {
        while (!hasRoom()) {
            poll(true);
        }
        compressor.submit(round);
    }

    /** On rank 0, every wait must call this, as the others cannot write without it. */
    void serve() {
        space.poll();
    }

    /** Lets messages flow, and collects what has been compressed; with patience, it waits a moment for that. */
    void poll(boolean patient) {
        for (Compressor.Result result = compressor.take(patient); result != null; result = compressor.take(false)) {
            gather(result);
        }
        courier.poll();
        serve();
    }

    private void gather(Compressor.Result result) {
        if (buffer != null && length + result.bytes() > buffer.capacity()) {
            flush();
        }
        if (buffer == null) {
            buffer = peers.pool().take(Math.max(extentBytes, result.bytes()));
        }
        buffer.slice(length, result.bytes()).put(result.slab().slice(0, result.bytes()));
        result.chunks().forEach(chunk -> gathered.add(chunk.movedBy(length)));
        length += result.bytes();
        peers.pool().give(result.slab());
        extents.progress().advance(result.plainBytes());
    }

    private void flush() {
        Slab full = buffer;
        if (full == null) {
            return;
        }
        space.ask(length);
        while (!space.poll()) {
            courier.await(space::poll, () -> Channel.only(0));
        }
        extents.write(full.slice(0, length), gathered, space.take());
        peers.pool().give(full);
        gathered.clear();
        buffer = null;
        length = 0;
    }

    /** Collective. Writes the rest, and returns the aligned end of the chunks of all ranks. */
    long finish() {
        while (isBusy()) {
            poll(true);
        }
        flush();
        return space.close();
    }

    @Override
    public void close() {
        compressor.close();
    }
}
