package dev.cairn.session.internal.commit;

import dev.cairn.api.Phase;
import dev.cairn.api.Progress;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.session.internal.report.ProgressGauge;
import dev.cairn.storage.internal.format.ChunkRecord;
import dev.cairn.storage.internal.format.Section;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Where this rank's finished rounds go: checksummed, into the file, and onto the record. */
final class Extents {
    /** The disk starts on the first chunks while the rest are being packed. */
    private static final long WRITE_BEHIND_BYTES = 32 << 20;

    private final Peers peers;
    private final OpenFile file;
    private final ProgressGauge progress;
    private final List<ChunkRecord> written = new ArrayList<>();
    private long plannedAddress;
    private long unsyncedBytes;

    Extents(CommitPlan plan, Peers peers, OpenFile file) {
        this.peers = peers;
        this.file = file;
        progress = peers.gauge(
                Progress.Kind.COMMIT,
                plan.holdings().stream()
                        .mapToLong(holding ->
                                SlabPool.padded(plan.gridOf(holding.key()).storedBytes()))
                        .sum());
        plannedAddress = plan.extentStart();
    }

    /** Writes chunks that are not compressed, to the extent that the plan gave this rank. */
    void append(Round round) {
        List<ChunkRecord> chunks = new ArrayList<>();
        for (Round.Slot slot : round.slots()) {
            ChunkKey key = slot.holding().key();
            chunks.add(new ChunkRecord(
                    key.array(),
                    key.chunk(),
                    slot.offset(),
                    slot.grid().storedBytes(),
                    Section.checksum(round.bytesOf(slot))));
        }
        write(round.bytes(), chunks, plannedAddress);
        plannedAddress = Math.addExact(plannedAddress, round.length());
        progress.advance(round.length());
        round.release();
    }

    /** Writes chunks whose addresses count from the start of {@code bytes}. */
    void write(ByteBuffer bytes, List<ChunkRecord> chunks, long address) {
        chunks.forEach(chunk -> written.add(chunk.movedBy(address)));
        Phase outer = peers.meter().enter(Phase.WRITE);
        file.write(bytes, address);
        unsyncedBytes += bytes.remaining();
        if (unsyncedBytes >= WRITE_BEHIND_BYTES) {
            unsyncedBytes = 0;
            file.startSync();
        }
        peers.meter().enter(outer);
    }

    ProgressGauge progress() {
        return progress;
    }

    List<ChunkRecord> written() {
        return written;
    }
}
