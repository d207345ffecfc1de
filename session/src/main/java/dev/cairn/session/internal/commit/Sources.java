package dev.cairn.session.internal.commit;

import dev.cairn.api.InvalidStateException;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.CellCopy;
import dev.cairn.api.internal.geometry.FiniteScan;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.internal.plan.Fragment;
import dev.cairn.session.internal.transaction.Contribution;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies this rank's fragments from wherever their cells are: the user's arrays, or the spool. */
final class Sources {
    private final CommitPlan plan;
    private final List<Contribution> pieces;
    private final Spool spool;
    private final SlabPool pool;
    private int lentPiece = -1;
    private @Nullable Cells lentCells;

    Sources(CommitPlan plan, List<Contribution> pieces, Spool spool, SlabPool pool) {
        this.plan = plan;
        this.pieces = pieces;
        this.spool = spool;
        this.pool = pool;
    }

    /** The lazy pieces, in order, each with the numbers of its fragments. */
    Map<Integer, List<Integer>> lazyFragments() {
        Map<Integer, List<Integer>> lazy = new LinkedHashMap<>();
        for (int piece = 0; piece < pieces.size(); piece++) {
            if (pieces.get(piece).lazy()) {
                lazy.put(piece, new ArrayList<>());
            }
        }
        for (int number = 0; !lazy.isEmpty() && number < plan.fragments().size(); number++) {
            List<Integer> fragments = lazy.get(plan.fragments().get(number).piece());
            if (fragments != null) {
                fragments.add(number);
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

    int bytesOf(int number) {
        Fragment fragment = plan.fragments().get(number);
        return fragment.selection().cells() * plan.gridOf(fragment.key()).type().bytes();
    }

    void spool(int number) {
        Slab slab = pool.take(bytesOf(number));
        pack(number, slab, 0);
        spool.put(number, slab.slice(0, bytesOf(number)));
        pool.give(slab);
    }

    /** Copies a fragment's cells back to back, from a byte of a slab. */
    void pack(int number, Slab slab, int offset) {
        Fragment fragment = plan.fragments().get(number);
        copy(
                number,
                slab,
                fragment.selection()
                        .packed(offset / plan.gridOf(fragment.key()).type().bytes()));
    }

    void copy(int number, Slab slab, Strided inSlab) {
        Fragment fragment = plan.fragments().get(number);
        Contribution piece = pieces.get(fragment.piece());
        Selection selection = fragment.selection();
        Cells cells = !piece.lazy() ? piece.cells().get() : fragment.piece() == lentPiece ? lentCells : null;
        if (cells == null) {
            Slab spooled = pool.take(bytesOf(number));
            spool.take(number, spooled.slice(0, bytesOf(number)));
            CellCopy.pack(
                    spooled.as(piece.traits().type()), selection.packed(0), slab, inSlab, selection.size(), false);
            pool.give(spooled);
        } else if (!CellCopy.pack(
                cells,
                fragment.memory(),
                slab,
                inSlab,
                selection.size(),
                piece.traits().finite())) {
            throw notFinite(piece.path());
        }
    }

    private InvalidStateException notFinite(String path) {
        FiniteScan scan = new FiniteScan(path, true);
        for (int piece = 0; piece < pieces.size(); piece++) {
            if (pieces.get(piece).path().equals(path) && !pieces.get(piece).lazy()) {
                scan.add(pieces.get(piece).cells().get(), plan.placements().get(piece));
            }
        }
        return scan.failure("Earlier checkpoints are untouched; restart from one");
    }
}
