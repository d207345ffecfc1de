package dev.cairn.session.internal.load;

import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.geometry.FiniteScan;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Placer;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.session.internal.plan.Fragments;
import dev.cairn.session.internal.plan.Splitter;
import dev.cairn.storage.internal.store.CellSource;
import java.util.Arrays;
import java.util.List;

/** An array in memory that a load fills from a stored one. */
public record Target(int array, ArrayTraits traits, Cells cells, Placement placement) {
    /** Checks that the piece fits what is stored. */
    public static Target of(ArrayPiece piece, CellSource source, Placer placer) {
        int array = source.numberOf(piece.path());
        ArrayDescription stored = source.grid(array).array();
        Placement placement = placer.place(
                piece.path(), piece.traits(), piece.region(), piece.cells().dimensions());
        if (!Arrays.equals(placement.shape(), stored.shape())) {
            throw new SchemaException(
                    piece.path() + " has the shape " + Arrays.toString(stored.shape()) + " in "
                            + source + ", but " + piece.region() + " makes it " + Arrays.toString(placement.shape())
                            + (source.writers() > 0
                                    ? ". Use the stored global shape, or start in another directory"
                                    : ". Use the file's global shape. If its axes are in another order, name yours with @Axes, and import with ImportOptions"));
        }
        if (!stored.traits().type().fitsIn(piece.cells().type())) {
            throw new SchemaException(piece.path() + " holds " + stored.traits().type() + " in " + source + ", which "
                    + piece.cells().type() + " cannot hold exactly. Use the stored type");
        }
        if (piece.cells().isReadOnly()) {
            throw new MappingException(
                    "The buffer for " + piece.path() + " is read-only. Give a load one that it can fill");
        }
        return new Target(array, piece.traits(), piece.cells(), placement);
    }

    /** For an array that is no member. A region that leaves out the component axes gets all components. */
    public static Target of(ArrayDescription stored, Region region, Object array, CellSource source) {
        Cells cells = Cells.of(array, stored.path());
        boolean allAxes = RegionShape.of(region).memory().length == stored.shape().length;
        ArrayTraits traits = allAxes ? ArrayTraits.plain(cells.type()) : stored.traits();
        Region placed = region;
        if (region instanceof Rows rows) {
            long total = stored.shape()[traits.firstCellAxis()];
            if (rows.count() > total - rows.offset()) {
                throw new SchemaException(stored.path() + " has " + total + " rows in " + source + ", too few for "
                        + rows + ". Ask for rows that it has");
            }
            placed = Rows.of(rows.count(), rows.offset(), total);
        }
        return of(new ArrayPiece(stored.path(), traits, "", placed, cells), source, new Placer());
    }

    /** The fragments of some targets, whose pieces are their places in the list. */
    static Fragments split(List<Target> targets, CellSource source) {
        Splitter splitter = new Splitter(false, targets.size());
        for (int piece = 0; piece < targets.size(); piece++) {
            Target target = targets.get(piece);
            splitter.add(piece, target.placement(), target.array(), source.grid(target.array()));
        }
        return splitter.fragments();
    }

    /** Once it is filled. An array that was {@code @Finite} at its commit has been checked already. */
    void checkFinite(CellSource source) {
        if (!traits.finite()) {
            return;
        }
        Heartbeat.beat();
        ArrayDescription stored = source.grid(array).array();
        if (traits.type().isFloating() && !stored.traits().finite()) {
            FiniteScan scan = new FiniteScan(stored.path(), false);
            if (!scan.add(cells, placement)) {
                throw scan.failure("Load an earlier checkpoint than " + source);
            }
        }
    }

    boolean isZero() {
        for (long index = 0, length = cells.length(); index < length; index++) {
            if (cells.bits(index) != 0) {
                return false;
            }
        }
        return true;
    }
}
