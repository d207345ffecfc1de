package dev.cairn.session.internal.plan;

import dev.cairn.api.IndexMap;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Cuts this rank's pieces along chunk boundaries. */
public final class Splitter {
    /** The rows of an index map that lie in one layer of chunks. */
    private record RowGroup(long layer, int[] inChunk, int[] inMemory) {}

    private static final RowGroup NO_GROUP = new RowGroup(0, Strided.NO_ROWS, Strided.NO_ROWS);

    /** Arrays on one index map mostly have chunks of one length, and then share its sorted rows. */
    private final IdentityHashMap<IndexMap, Map<Long, List<RowGroup>>> sortedRows = new IdentityHashMap<>();

    private final boolean ownedOnly;
    private final Fragments fragments = new Fragments();

    /** A commit takes only the owned rows of an index map, and a load takes all. */
    public Splitter(boolean ownedOnly) {
        this.ownedOnly = ownedOnly;
    }

    /** The fragments of all pieces, sorted. */
    public Fragments fragments() {
        fragments.sort();
        return fragments;
    }

    public void add(int piece, Placement placement, int array, ChunkGrid grid) {
        if (placement.cells() > 0) {
            new Cut(piece, placement, array, grid).along(0, 0, 0, 0, 1, placement.base(), NO_GROUP);
        }
    }

    private final class Cut {
        private final int piece;
        private final Placement placement;
        private final int array;
        private final ChunkGrid grid;

        Cut(int piece, Placement placement, int array, ChunkGrid grid) {
            this.piece = piece;
            this.placement = placement;
            this.array = array;
            this.grid = grid;
        }

        /** Cuts along this axis and the later ones. The other arguments are the sums over the earlier ones. */
        void along(int axis, long chunk, int first, int last, int cells, long base, RowGroup rows) {
            IndexMap map = placement.map();
            if (axis == grid.chunk().length) {
                int row = fragments.add(array, chunk, first, last, cells);
                fragments.setPiece(row, piece, base);
                if (map != null) {
                    fragments.setRows(row, placement.rowAxis(), rows.inChunk(), rows.inMemory());
                }
                return;
            }
            long length = grid.chunk()[axis];
            if (map != null && axis == placement.rowAxis()) {
                for (RowGroup group : sortedRows
                        .computeIfAbsent(map, key -> new HashMap<>())
                        .computeIfAbsent(length, key -> sortRows(map, length))) {
                    long next = chunk + group.layer() * grid.gridStrides()[axis];
                    along(axis + 1, next, first, last, cells * group.inChunk().length, base, group);
                }
                return;
            }
            int stride = (int) grid.cellStrides()[axis];
            for (long done = 0; done < placement.size()[axis]; ) {
                long at = placement.offset()[axis] + done;
                int within = (int) (at % length);
                int taken = (int) Math.min(length - within, placement.size()[axis] - done);
                along(
                        axis + 1,
                        chunk + at / length * grid.gridStrides()[axis],
                        first + within * stride,
                        last + (within + taken - 1) * stride,
                        cells * taken,
                        base + done * placement.strides()[axis],
                        rows);
                done += taken;
            }
        }
    }

    /** A counting sort of the rows by layer, which keeps their order in memory. */
    private List<RowGroup> sortRows(IndexMap map, long length) {
        long allLayers = Strided.ceilDiv(map.total(), length);
        boolean countAll = allLayers <= map.count();
        long[] layers = countAll ? LongStream.range(0, allLayers).toArray() : layersInUse(map, length);
        int[] slots = new int[map.count()];
        // Shifted by one, so that the rows that are left out count in the first.
        int[] counts = new int[layers.length + 1];
        for (int row = 0; row < slots.length; row++) {
            long layer = map.index(row) / length;
            slots[row] = ownedOnly && !map.owns(row) ? -1 : countAll ? (int) layer : Arrays.binarySearch(layers, layer);
            counts[slots[row] + 1]++;
        }
        int[][] chunkRows = new int[layers.length][];
        int[][] memoryRows = new int[layers.length][];
        Arrays.setAll(chunkRows, slot -> new int[counts[slot + 1]]);
        Arrays.setAll(memoryRows, slot -> new int[counts[slot + 1]]);
        int[] filled = new int[layers.length];
        for (int row = 0; row < slots.length; row++) {
            int slot = slots[row];
            if (slot >= 0) {
                chunkRows[slot][filled[slot]] = (int) (map.index(row) - layers[slot] * length);
                memoryRows[slot][filled[slot]++] = row;
            }
        }
        List<RowGroup> groups = new ArrayList<>();
        for (int slot = 0; slot < layers.length; slot++) {
            // Rows may repeat, but no fragment may be larger than a chunk.
            for (int from = 0, to; from < filled[slot]; from = to) {
                to = (int) Math.min(filled[slot], from + length);
                groups.add(
                        new RowGroup(layers[slot], part(chunkRows[slot], from, to), part(memoryRows[slot], from, to)));
            }
        }
        return groups;
    }

    private static int[] part(int[] rows, int from, int to) {
        return to - from == rows.length ? rows : Arrays.copyOfRange(rows, from, to);
    }

    private static long[] layersInUse(IndexMap map, long length) {
        long[] layers = map.indices();
        Arrays.setAll(layers, row -> layers[row] / length);
        Arrays.sort(layers);
        return IntStream.range(0, layers.length)
                .filter(i -> i == 0 || layers[i] != layers[i - 1])
                .mapToLong(i -> layers[i])
                .toArray();
    }
}
