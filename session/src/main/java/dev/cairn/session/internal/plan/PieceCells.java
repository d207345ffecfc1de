package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Strided;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory of a rank's pieces in flat tables, so that a fragment is few steps from its cells. */
public final class PieceCells {
    /** With more pieces than this, their headers no longer stay in the cache. */
    private static final int MANY_PIECES = 1 << 15;

    private static final int FETCHED_AHEAD = 16;

    /** Takes what {@link #fetchAhead} reads, so that the compiler keeps those reads. */
    static long fetched;

    private final @Nullable Cells[] cells;
    private final long[][] strides;

    private final List<Cells> doubtful = new ArrayList<>();

    public PieceCells(int pieces) {
        cells = new Cells[pieces];
        strides = new long[pieces][];
    }

    /** The cells are null while they are not in memory. */
    public void set(int piece, @Nullable Cells memory, Placement placement) {
        cells[piece] = memory;
        if (memory != null && memory.mayBeConfined()) {
            doubtful.add(memory);
        }
        strides[piece] = placement.strides();
    }

    /** Those that other threads may be unable to reach. */
    public List<Cells> doubtful() {
        return doubtful;
    }

    /** The array that has a fragment of this rank. */
    public @Nullable Cells of(Fragments table, int row) {
        if (cells.length > MANY_PIECES && (row % FETCHED_AHEAD == 0 || table.peer(row - 1) != table.peer(row))) {
            fetchAhead(table, row);
        }
        return cells[table.piece(row)];
    }

    /** The pieces of a chunk may lie anywhere. In a loop that does nothing else, their cache misses overlap. */
    private void fetchAhead(Fragments table, int first) {
        long sum = 0;
        for (int row = first; row < Math.min(table.size(), (first / FETCHED_AHEAD + 1) * FETCHED_AHEAD); row++) {
            Cells memory = cells[table.piece(row)];
            sum += memory == null ? 0 : memory.length() + strides[table.piece(row)].length;
        }
        fetched = sum;
    }

    public Strided placeOf(Fragments table, int row) {
        return table.inMemory(row, strides[table.piece(row)]);
    }
}
