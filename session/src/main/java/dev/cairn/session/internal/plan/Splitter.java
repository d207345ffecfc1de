package dev.cairn.session.internal.plan;

import dev.cairn.api.IndexMap;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Strided;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Cuts this rank's pieces along chunk boundaries. */
public final class Splitter {

    private static final RowGroup NO_GROUP = new RowGroup(0, Strided.NO_ROWS, Strided.NO_ROWS);

    /** Arrays on one index map mostly have chunks of one length, and then share its sorted rows. */
    private final IdentityHashMap<IndexMap, Map<Long, List<RowGroup>>> sortedRows = new IdentityHashMap<>();

    private final boolean ownedOnly;
    private final Fragments fragments = new Fragments();

    /** A commit takes only the owned rows of an index map, and a load takes all. */
    public Splitter(boolean ownedOnly, int pieces) {
        fragments.reserve(pieces);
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
                        .computeIfAbsent(length, key -> RowGroup.of(map, length, ownedOnly))) {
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
}
