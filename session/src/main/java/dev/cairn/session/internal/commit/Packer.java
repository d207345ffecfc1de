package dev.cairn.session.internal.commit;

import dev.cairn.api.InvalidStateException;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.CellCopy;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.FiniteScan;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.internal.plan.CommitPlan;
import dev.cairn.session.internal.plan.Fragments;
import dev.cairn.session.internal.transaction.Contribution;
import dev.cairn.storage.internal.store.CheckpointWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Copies this rank's fragments from wherever their cells are: the application's arrays, or the writer's spool. */
final class Packer {
    private final CommitPlan plan;
    private final List<Contribution> pieces;
    private final CheckpointWriter writer;
    private final SlabPool pool;
    private int lentPiece = -1;
    private @Nullable Cells lentCells;

    Packer(CommitPlan plan, List<Contribution> pieces, CheckpointWriter writer, SlabPool pool) {
        this.plan = plan;
        this.pieces = pieces;
        this.writer = writer;
        this.pool = pool;
    }

    /** The lazy pieces, in order, each with its local rows. */
    Map<Integer, IntStream.Builder> lazyPieces() {
        Map<Integer, IntStream.Builder> lazy = new LinkedHashMap<>();
        IntStream.range(0, pieces.size())
                .filter(piece -> pieces.get(piece).lazy())
                .forEach(piece -> lazy.put(piece, IntStream.builder()));
        for (int row = 0; !lazy.isEmpty() && row < plan.local().size(); row++) {
            IntStream.Builder rows = lazy.get(plan.local().piece(row));
            if (rows != null) {
                rows.add(row);
            }
        }
        return lazy;
    }

    /** Calls a lazy piece's supplier. Its fragments can be copied or spooled until {@link #giveBack}. */
    void borrow(int piece) {
        lentCells = pieces.get(piece).cells().get();
        lentPiece = piece;
    }

    void giveBack() {
        lentCells = null;
        lentPiece = -1;
    }

    void spool(int row) {
        int bytes = plan.local().cells(row)
                * plan.grid(plan.local().array(row)).type().bytes();
        Slab slab = pool.take(bytes);
        pack(row, slab, 0);
        writer.spool().put(row, slab.slice(0, bytes));
        pool.give(slab);
    }

    /** Copies a local fragment's cells back to back, from a byte of a slab. */
    void pack(int row, Slab slab, int offset) {
        ChunkGrid grid = plan.grid(plan.local().array(row));
        Selection selection = plan.local().selection(row, grid);
        Strided packed = selection.packed(offset / grid.type().bytes());
        copy(plan.local(), row, selection, slab, packed);
    }

    /** Copies a fragment of one of this rank's pieces, from a row of either table. */
    void copy(Fragments table, int row, Selection selection, Slab slab, Strided inSlab) {
        int number = table.piece(row);
        Contribution piece = pieces.get(number);
        ArrayTraits traits = piece.traits();
        Placement placement = plan.placement(number);
        int[] size = selection.size();
        Cells cells = !piece.lazy() ? piece.cells().get() : number == lentPiece ? lentCells : null;
        if (cells == null) {
            int bytes = selection.cells() * piece.traits().type().bytes();
            Slab spooled = pool.take(bytes);
            writer.spool().take(plan.local().rowOf(table.array(row), table.number(row)), spooled.slice(0, bytes));
            CellCopy.pack(spooled.as(traits.type()), selection.packed(0), slab, inSlab, size, false);
            pool.give(spooled);
        } else if (!CellCopy.pack(cells, table.inMemory(row, placement), slab, inSlab, size, traits.finite())) {
            throw notFinite(piece.path());
        }
    }

    private InvalidStateException notFinite(String path) {
        FiniteScan scan = new FiniteScan(path, true);
        for (int piece = 0; piece < pieces.size(); piece++) {
            if (pieces.get(piece).path().equals(path) && !pieces.get(piece).lazy()) {
                scan.add(pieces.get(piece).cells().get(), plan.placement(piece));
            }
        }
        return scan.failure("Earlier checkpoints are untouched; restart from one");
    }
}
