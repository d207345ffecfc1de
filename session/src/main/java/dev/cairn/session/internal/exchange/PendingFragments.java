package dev.cairn.session.internal.exchange;

import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.session.internal.plan.Fragments;
import java.util.BitSet;
import java.util.function.IntFunction;

/** The fragments of a table that have yet to pass between this rank and another. */
public final class PendingFragments {
    /** How many fragments there are, and the bytes of all and of the largest. */
    public record Sizes(int count, long bytes, int largest) {}

    private final Fragments table;
    private final IntFunction<ChunkGrid> grids;
    private final BitSet rows = new BitSet();
    private final int[] counts;
    private final BitSet ranks = new BitSet();

    /** At first, all whose peer is another rank. */
    public PendingFragments(Fragments table, IntFunction<ChunkGrid> grids, CallContext context) {
        this.table = table;
        this.grids = grids;
        counts = new int[context.channel().size()];
        int rank = context.rank();
        for (int row = 0; row < table.size(); row++) {
            Heartbeat.count(row);
            if (table.peer(row) != rank) {
                rows.set(row);
                counts[table.peer(row)]++;
                ranks.set(table.peer(row));
            }
        }
    }

    /** Whether a row, which another rank may have named, is pending with that rank. */
    public boolean has(int row, int rank) {
        return row >= 0 && rows.get(row) && table.peer(row) == rank;
    }

    public int bytesOf(int row) {
        return table.cells(row) * grids.apply(table.array(row)).type().bytes();
    }

    public Sizes sizes() {
        long bytes = 0;
        int largest = 0;
        for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
            bytes += bytesOf(row);
            largest = Math.max(largest, bytesOf(row));
        }
        return new Sizes(rows.cardinality(), bytes, largest);
    }

    public void settle(int row) {
        rows.clear(row);
        ranks.set(table.peer(row), --counts[table.peer(row)] > 0);
    }

    public boolean isEmpty() {
        return ranks.isEmpty();
    }

    public BitSet ranks() {
        return ranks;
    }
}
