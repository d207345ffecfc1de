package dev.cairn.session.internal.load;

import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.geometry.ChunkGrid;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** On their index rank, the chunks of columns that a load has read, and so need not read again to check the whole file. */
public final class CheckedChunks {
    private final Map<Integer, BitSet> byArray = new HashMap<>();

    void add(ChunkGrid grid, int array, long chunk) {
        ArrayTraits traits = grid.array().traits();
        if (traits.form().isColumn() && !traits.sparse() && chunk < Integer.MAX_VALUE) {
            byArray.computeIfAbsent(array, key -> new BitSet()).set((int) chunk);
        }
    }

    boolean has(int array, long chunk) {
        BitSet chunks = byArray.get(array);
        return chunks != null && chunk < Integer.MAX_VALUE && chunks.get((int) chunk);
    }
}
