package dev.cairn.session.internal.plan;

import dev.cairn.api.LayoutException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Selection;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Checks that every cell has exactly one owner, or, in a sparse array, at most one. */
public final class Coverage {
    private Coverage() {}

    /** On a directory rank: no chunk of a dense array is without a claim. The seats are sorted. */
    public static void checkChunks(
            List<Election.Seat> seats, List<ChunkGrid> grids, Directories directories, int rank) {
        int next = 0;
        for (int array = 0; array < grids.size(); array++) {
            boolean dense = !grids.get(array).array().traits().sparse();
            long expected = directories.firstChunk(array, rank);
            for (; next < seats.size() && seats.get(next).key().array() == array; next++, expected++) {
                if (dense && seats.get(next).key().chunk() != expected) {
                    throw gap(grids.get(array), expected, 0);
                }
            }
            if (dense && expected < directories.firstChunk(array, rank + 1)) {
                throw gap(grids.get(array), expected, 0);
            }
        }
    }

    /** On the owner of a chunk: its fragments tile it. */
    public static void checkCells(Holding holding, ChunkGrid grid) {
        long claimed = 0;
        for (Holding.Share share : holding.shares()) {
            claimed += share.selection().cells();
        }
        boolean oneBox = holding.shares().size() == 1
                && holding.shares().get(0).selection().listAxis() < 0;
        if (!oneBox && mask(holding, grid).cardinality() < claimed) {
            throw overlap(holding, grid);
        }
        Selection inside = grid.inside(holding.key().chunk());
        if (claimed < inside.cells() && !grid.array().traits().sparse()) {
            BitSet missing = inside.mark(grid, new BitSet());
            missing.andNot(mask(holding, grid));
            throw gap(grid, holding.key().chunk(), missing.nextSetBit(0));
        }
    }

    /** How many of a chunk's cells these fragments have. Cells that several have may be counted more than once. */
    public static long count(List<Holding.Share> shares, ChunkGrid grid, long chunk) {
        long cells = 0;
        for (Holding.Share share : shares) {
            cells += share.selection().cells();
        }
        boolean oneBox = shares.size() == 1 && shares.get(0).selection().listAxis() < 0;
        return oneBox || cells == 0 ? cells : Math.min(cells, grid.inside(chunk).cells());
    }

    /** The cells of a chunk that some fragment has. */
    public static BitSet mask(Holding holding, ChunkGrid grid) {
        BitSet cells = new BitSet();
        holding.shares().forEach(share -> share.selection().mark(grid, cells));
        return cells;
    }

    private static LayoutException overlap(Holding holding, ChunkGrid grid) {
        BitSet seen = new BitSet();
        BitSet twice = new BitSet();
        for (Holding.Share share : holding.shares()) {
            BitSet own = share.selection().mark(grid, new BitSet());
            BitSet shared = (BitSet) own.clone();
            shared.and(seen);
            twice.or(shared);
            seen.or(own);
            markRepeatedRows(share.selection(), grid, twice);
        }
        int cell = twice.nextSetBit(0);
        int[] ranks = holding.shares().stream()
                .filter(share -> share.selection().mark(grid, new BitSet()).get(cell))
                .mapToInt(Holding.Share::rank)
                .sorted()
                .distinct()
                .toArray();
        String owners = ranks.length == 1
                ? "twice by " + RankNames.of(ranks[0])
                : "by both " + RankNames.of(ranks[0]) + " and " + RankNames.of(ranks[1]);
        return new LayoutException("Pieces of " + grid.array().path() + " overlap: the cell "
                + Arrays.toString(grid.coordinates(holding.key().chunk(), cell)) + " is claimed " + owners
                + ". Give each cell one owner, and declare copies as ghosts");
    }

    private static void markRepeatedRows(Selection selection, ChunkGrid grid, BitSet twice) {
        BitSet rows = new BitSet();
        for (int row : selection.rows()) {
            if (rows.get(row)) {
                int[] size = selection.size().clone();
                size[selection.listAxis()] = 1;
                new Selection(selection.offset(), size, selection.listAxis(), new int[] {row}).mark(grid, twice);
            }
            rows.set(row);
        }
    }

    private static LayoutException gap(ChunkGrid grid, long chunk, int cell) {
        return new LayoutException("Pieces of " + grid.array().path() + " leave a gap: no rank claims the cell "
                + Arrays.toString(grid.coordinates(chunk, cell)) + " of "
                + Arrays.toString(grid.array().shape()) + ". Persist the missing piece, or declare the array sparse");
    }
}
