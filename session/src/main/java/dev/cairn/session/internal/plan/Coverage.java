package dev.cairn.session.internal.plan;

import dev.cairn.api.LayoutException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.storage.internal.catalog.IndexRanks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Checks that every cell has exactly one owner, or, in a sparse array, at most one. A chunk is given by its first assigned row. */
public final class Coverage {
    /** To compare each pair of so many boxes is quicker than to mark their rows. */
    private static final int MAX_COMPARED_BOXES = 128;

    private Coverage() {}

    /** On an index rank: no chunk of a dense array is without a claim. */
    static void checkChunks(Claims claims, List<ChunkGrid> grids, IndexRanks indexRanks, int rank) {
        int row = 0;
        for (int array = 0; array < grids.size(); array++) {
            boolean dense = !grids.get(array).array().traits().sparse();
            long expected = indexRanks.firstChunk(array, rank);
            for (; row < claims.size() && claims.array(row) == array; row = claims.endOfChunk(row), expected++) {
                if (dense && claims.chunk(row) != expected) {
                    throw gap(grids.get(array), expected, 0);
                }
            }
            if (dense && expected < indexRanks.firstChunk(array, rank + 1)) {
                throw gap(grids.get(array), expected, 0);
            }
        }
    }

    /** On the owner of a chunk: its fragments tile it. */
    static void checkCells(Fragments assigned, int start, ChunkGrid grid) {
        long claimed = assigned.cellsOfChunk(start);
        if (!isOneBox(assigned, start) && overlaps(assigned, start, grid)) {
            throw overlap(assigned, start, grid);
        }
        Selection inside = grid.inside(assigned.chunk(start));
        if (claimed < inside.cells() && !grid.array().traits().sparse()) {
            BitSet missing = inside.mark(grid, new BitSet());
            missing.andNot(mask(assigned, start, grid));
            throw gap(grid, assigned.chunk(start), missing.nextSetBit(0));
        }
    }

    private static boolean overlaps(Fragments assigned, int start, ChunkGrid grid) {
        int count = assigned.endOfChunk(start) - start;
        Selection[] boxes = new Selection[count <= MAX_COMPARED_BOXES ? count : 0];
        int compared = 0;
        for (; compared < boxes.length && assigned.isBox(start + compared); compared++) {
            boxes[compared] = assigned.selection(start + compared, grid);
            if (meetsEarlier(boxes, compared)) {
                return true;
            }
        }
        return compared < count && mask(assigned, start, grid).cardinality() < assigned.cellsOfChunk(start);
    }

    private static boolean meetsEarlier(Selection[] boxes, int last) {
        int[] offset = boxes[last].offset();
        int[] size = boxes[last].size();
        for (int other = 0; other < last; other++) {
            int[] otherOffset = boxes[other].offset();
            int[] otherSize = boxes[other].size();
            int axis = 0;
            while (axis < offset.length
                    && offset[axis] < otherOffset[axis] + otherSize[axis]
                    && otherOffset[axis] < offset[axis] + size[axis]) {
                axis++;
            }
            if (axis == offset.length) {
                return true;
            }
        }
        return false;
    }

    private static boolean isOneBox(Fragments assigned, int start) {
        return assigned.isBox(start) && assigned.endOfChunk(start) == start + 1;
    }

    /** Whether fragments that do not overlap leave no byte of the chunk's cells unwritten. */
    public static boolean isFull(Fragments assigned, int start, ChunkGrid grid) {
        return assigned.cellsOfChunk(start) * grid.type().bytes() == grid.cellBytes();
    }

    /** How many of a chunk's cells its fragments have. Cells that several have may be counted more than once. */
    public static long count(Fragments assigned, int start, ChunkGrid grid) {
        long cells = assigned.cellsOfChunk(start);
        return isOneBox(assigned, start)
                ? cells
                : Math.min(cells, grid.inside(assigned.chunk(start)).cells());
    }

    /** The cells of a chunk that some fragment has. */
    public static BitSet mask(Fragments assigned, int start, ChunkGrid grid) {
        BitSet cells = new BitSet();
        for (int row = start, end = assigned.endOfChunk(start); row < end; row++) {
            assigned.selection(row, grid).mark(grid, cells);
        }
        return cells;
    }

    private static LayoutException overlap(Fragments assigned, int start, ChunkGrid grid) {
        BitSet seen = new BitSet();
        BitSet twice = new BitSet();
        int end = assigned.endOfChunk(start);
        for (int row = start; row < end; row++) {
            Selection selection = assigned.selection(row, grid);
            BitSet own = selection.mark(grid, new BitSet());
            BitSet shared = (BitSet) own.clone();
            shared.and(seen);
            twice.or(shared);
            seen.or(own);
            markRepeatedRows(selection, grid, twice);
        }
        int cell = twice.nextSetBit(0);
        int[] ranks = IntStream.range(start, end)
                .filter(row ->
                        assigned.selection(row, grid).mark(grid, new BitSet()).get(cell))
                .map(assigned::peer)
                .sorted()
                .distinct()
                .toArray();
        String owners = ranks.length == 1
                ? "twice by " + RankNames.of(ranks[0])
                : "by both " + RankNames.of(ranks[0]) + " and " + RankNames.of(ranks[1]);
        return new LayoutException("Pieces of " + grid.array().path() + " overlap: the cell "
                + Arrays.toString(grid.coordinates(assigned.chunk(start), cell)) + " is claimed " + owners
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
