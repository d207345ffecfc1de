package dev.cairn.session.internal.load;

import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.storage.internal.store.CellSource;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The chunks of columns that a load has read, and so need not read again to check the whole file. */
public final class CheckedChunks {
    private final Map<Integer, BitSet> byArray = new HashMap<>();

    void add(ChunkGrid grid, int array, long chunk) {
        ArrayTraits traits = grid.array().traits();
        if (traits.form().isColumn() && !traits.sparse() && chunk < Integer.MAX_VALUE) {
            byArray.computeIfAbsent(array, key -> new BitSet()).set((int) chunk);
        }
    }

    /** Collective. Afterwards the index rank of each chunk knows of it. */
    void tellIndexRanks(CellSource source, Collectives ranks) {
        Outbox outbox = new Outbox();
        byArray.forEach((array, chunks) -> chunks.stream()
                .forEach(chunk -> outbox.to(source.indexRankOf(array, chunk))
                        .number(array)
                        .number(chunk)));
        ranks.route(
                outbox,
                (in, rank) -> byArray.computeIfAbsent(in.integer(), key -> new BitSet())
                        .set(in.integer()));
    }

    boolean has(int array, long chunk) {
        BitSet chunks = byArray.get(array);
        return chunks != null && chunk < Integer.MAX_VALUE && chunks.get((int) chunk);
    }
}
