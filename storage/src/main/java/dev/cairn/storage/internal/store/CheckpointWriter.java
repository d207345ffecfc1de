package dev.cairn.storage.internal.store;

import dev.cairn.api.Phase;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.io.IoEvent;
import dev.cairn.storage.internal.catalog.Dimensions;
import dev.cairn.storage.internal.catalog.GroupEntry;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.catalog.IndexRanks;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.catalog.Summary;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** One rank's part in an attempt at a checkpoint. It takes extents, and decides where they lie. */
public interface CheckpointWriter {
    /**
     * What a writer works with.
     *
     * @param phases switches the rank's meter. A call that takes cells leaves it at {@code PACK}
     * @param io hears of the operations that pass through no {@code Storage}
     * @param parent on rank 0, the parent of the attempt, if it lies in this store
     */
    record Context(
            RankGroup ranks,
            RootService root,
            SlabPool pool,
            Consumer<Phase> phases,
            Consumer<IoEvent> io,
            @Nullable Identity parent) {}

    /** Knows the chunks that need not be written again. Any thread may ask. */
    interface Reuse {
        /**
         * Whether the store has these cells for this chunk already. If not, the chunk must come in an extent.
         *
         * @param checksum the CRC32C of the cells, if they are not to be compressed
         */
        boolean has(int array, long chunk, ByteBuffer cells, int checksum);

        long bytesReused();
    }

    /** Lets each rank ask rank 0 a question, at a time of its own. */
    interface RootService {
        /** On rank 0, from now on: answers from the asker's rank and a positive number, on any thread. */
        void serve(LongBinaryOperator answer);

        long ask(long question);

        /** Collective: no rank has another question. */
        void finish();
    }

    /** Chunks back to back, each padded to 8 bytes. The buffer is the caller's again when the call returns. */
    record Extent(ByteBuffer bytes, List<ChunkRecord> chunks) {}

    /** Keeps cells for a while, in bounded memory. */
    interface Spool {
        void put(int fragment, ByteBuffer cells);

        /** Moves a fragment into a buffer of its size. */
        void take(int fragment, ByteBuffer into);
    }

    /** What only rank 0 knows of a checkpoint. */
    record Manifest(Summary summary, Map<String, GroupEntry> groups, Dimensions dimensions) {}

    /**
     * Collective, before the first extent.
     *
     * @param plannedBytes unless some are reused, the sum of what this rank will {@link #write}
     * @param appendedBytes a bound on what it will {@link #append}; negative if no rank appends
     */
    void reserve(List<StoredArray> arrays, long plannedBytes, long appendedBytes);

    /** After {@link #reserve}. Null if every chunk is written. */
    default @Nullable Reuse reuse() {
        return null;
    }

    /** Takes an extent whose length was planned. */
    void write(Extent extent);

    /** Takes an extent whose length no plan knew, as it is compressed. */
    void append(Extent extent);

    Spool spool();

    /**
     * Collective, after the last extent: writes the indexes and tables.
     *
     * @param pieces this rank's piece table
     * @param manifest on rank 0 alone
     * @return on rank 0, the size of the whole checkpoint
     */
    StoredSize finish(IndexRanks indexRanks, ByteBuffer pieces, @Nullable Manifest manifest);

    /** Makes this rank's part durable. */
    void sync();

    /** Frees what the writer holds, however the attempt has ended. It does not throw. */
    void release();

    /** The attempt has become a checkpoint. */
    default void published() {}
}
