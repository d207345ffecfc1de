package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.storage.internal.catalog.IndexRanks;
import dev.cairn.storage.internal.catalog.StoredArray;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/** One rank's part in the plan of a commit. It holds for as long as the shapes of the pieces stay the same on every rank. */
public record CommitPlan(
        List<Schema.Planned> planned,
        List<PieceShape> pieces,
        Placement[] placements,
        Fragments local,
        Fragments assigned,
        int ranks) {
    public static final CommitPlan EMPTY =
            new CommitPlan(List.of(), List.of(), new Placement[0], new Fragments(), new Fragments(), 1);

    /** Whether this rank has the pieces that it had, in the same order. */
    public boolean fits(int count, IntFunction<PieceShape> now) {
        boolean same = count == pieces.size();
        for (int piece = 0; same && piece < count; piece++) {
            Heartbeat.count(piece);
            same = pieces.get(piece).isSameAs(now.apply(piece));
        }
        return same;
    }

    /** Those of all ranks. An array's number is its place here. */
    public List<StoredArray> arrays() {
        return planned.stream().map(Schema.Planned::stored).toList();
    }

    public ChunkGrid grid(int array) {
        return planned.get(array).grid();
    }

    public Placement placement(int piece) {
        return placements[piece];
    }

    public IndexRanks indexRanks() {
        return new IndexRanks(planned.stream().map(Schema.Planned::range).toList(), ranks);
    }

    /**
     * The first assigned row of each chunk that this rank owns. Arrays come first, one after the other. Columns follow by their
     * place in their tables, so that each run of objects is fetched from memory once.
     */
    public int[] writingOrder() {
        long[] keys = new long[assigned.size()];
        int count = 0;
        for (int row = 0; row < assigned.size(); row = assigned.endOfChunk(row)) {
            ChunkGrid grid = grid(assigned.array(row));
            long turn = grid.array().traits().form().isColumn()
                    ? 1 + grid.coordinates(assigned.chunk(row), 0)[0] / CellForm.COLUMN_CHUNK_ROWS
                    : 0;
            keys[count++] = Math.min(turn, Integer.MAX_VALUE) << Integer.SIZE | row;
        }
        Arrays.sort(keys, 0, count);
        int[] order = new int[count];
        for (int place = 0; place < count; place++) {
            order[place] = (int) keys[place];
        }
        return order;
    }

    /** The sum of a measure over the chunks that this rank owns. */
    public long sumOverChunks(ToLongFunction<ChunkGrid> measure) {
        long sum = 0;
        for (int row = 0; row < assigned.size(); row = assigned.endOfChunk(row)) {
            sum = Math.addExact(sum, measure.applyAsLong(grid(assigned.array(row))));
        }
        return sum;
    }
}
