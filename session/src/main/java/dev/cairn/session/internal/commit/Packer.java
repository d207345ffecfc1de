package dev.cairn.session.internal.commit;

import dev.cairn.api.InvalidStateException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.CellCopy;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.FiniteScan;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.Workers;
import dev.cairn.session.internal.plan.CommitPlan;
import dev.cairn.session.internal.plan.Fragments;
import dev.cairn.session.internal.plan.PieceCells;
import dev.cairn.session.internal.transaction.Contribution;
import dev.cairn.storage.internal.store.CheckpointWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Copies this rank's fragments from wherever their cells are: the application's arrays, or the writer's spool. */
final class Packer {
    private final CommitPlan plan;
    private final List<Contribution> pieces;
    private final CheckpointWriter writer;
    private final SlabPool pool;
    private final boolean allowsThreads;
    private final PieceCells cells;

    Packer(CommitPlan plan, List<Contribution> pieces, CheckpointWriter writer, CallContext context) {
        this.plan = plan;
        this.pieces = pieces;
        this.writer = writer;
        pool = context.pool();
        cells = new PieceCells(pieces.size());
        boolean plain = true;
        for (int number = 0; number < pieces.size(); number++) {
            Heartbeat.count(number);
            Contribution piece = pieces.get(number);
            plain &= !piece.lazy() && !piece.traits().form().isColumn();
            cells.set(number, piece.lazy() ? null : piece.cells().get(), plan.placement(number));
        }
        allowsThreads = plain && Workers.canReach(cells.doubtful(), context.environment());
    }

    /** The spool, and the columns of tables, which may run the application's converters, are for the thread of the call. */
    boolean allowsThreads() {
        return allowsThreads;
    }

    /** The lazy pieces, in order, each with its local rows. */
    Map<Integer, IntStream.Builder> lazyPieces() {
        Map<Integer, IntStream.Builder> lazy = new LinkedHashMap<>();
        for (int piece = 0; piece < pieces.size(); piece++) {
            if (pieces.get(piece).lazy()) {
                lazy.put(piece, IntStream.builder());
            }
        }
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
        cells.set(piece, pieces.get(piece).cells().get(), plan.placement(piece));
    }

    void giveBack(int piece) {
        cells.set(piece, null, plan.placement(piece));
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
        Cells from = cells.of(table, row);
        ArrayDescription array = plan.grid(table.array(row)).array();
        if (from == null) {
            unspool(
                    plan.local().rowOf(table.array(row), table.number(row)),
                    array.traits().type(),
                    selection,
                    slab,
                    inSlab);
        } else if (!CellCopy.pack(
                from,
                cells.placeOf(table, row),
                slab,
                inSlab,
                selection.size(),
                array.traits().finite())) {
            throw notFinite(array.path());
        }
    }

    private void unspool(int row, ElementType type, Selection selection, Slab slab, Strided inSlab) {
        int bytes = selection.cells() * type.bytes();
        Slab spooled = pool.take(bytes);
        writer.spool().take(row, spooled.slice(0, bytes));
        CellCopy.pack(spooled.as(type), selection.packed(0), slab, inSlab, selection.size(), false);
        pool.give(spooled);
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
