package dev.cairn.api.internal.geometry;

import dev.cairn.api.InvalidStateException;
import dev.cairn.api.internal.Cells;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds the first cell of an array, among this rank's pieces, that is NaN or infinite. */
public final class FiniteScan {
    private final String path;
    private final boolean ownedOnly;
    private long @Nullable [] first;

    public FiniteScan(String path, boolean ownedOnly) {
        this.path = path;
        this.ownedOnly = ownedOnly;
    }

    /** Returns whether the piece is all finite. */
    public boolean add(Cells cells, Placement placement) {
        long[] found = placement.find(ownedOnly, element -> !cells.type().isFinite(cells.bits(element)));
        if (found != null && (first == null || Arrays.compare(found, first) < 0)) {
            first = found;
        }
        return found == null;
    }

    public InvalidStateException failure(String remedy) {
        return new InvalidStateException(path + " is @Finite, but has NaN or an infinity in "
                + (first == null ? "a cell that has changed since" : "the cell " + Arrays.toString(first)) + ". "
                + remedy);
    }
}
