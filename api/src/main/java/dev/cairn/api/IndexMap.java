package dev.cairn.api;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows of a global array in any order, as on an unstructured mesh: local row {@code i} is global row
 * {@code index(i)}. Owned rows are stored; all rows are loaded. No call of this class communicates.
 */
public final class IndexMap implements Region {
    private final long total;
    private final long[] indices;
    private final BitSet ghosts;

    private IndexMap(long total, long[] indices, BitSet ghosts) {
        this.total = total;
        this.indices = indices.clone();
        this.ghosts = ghosts;
        if (total < 0) {
            throw new IllegalArgumentException("An index map cannot have a total of " + total + " rows");
        }
        for (int row = 0; row < indices.length; row++) {
            if (this.indices[row] < 0 || this.indices[row] >= total) {
                throw new IllegalArgumentException("Row " + row + " has the index " + indices[row] + ", outside the "
                        + total + " global rows; indices count from 0");
            }
        }
    }

    /** A map that owns all of its rows, out of {@code total} global ones. */
    public static IndexMap of(long total, long[] indices) {
        return new IndexMap(total, indices, new BitSet());
    }

    /** A map with shared or ghost rows. Each global row must be owned by exactly one row of one piece. */
    public static IndexMap of(long total, long[] indices, boolean[] owned) {
        if (owned.length != indices.length) {
            throw new IllegalArgumentException(
                    "An index map of " + indices.length + " rows needs as many owned flags, not " + owned.length);
        }
        BitSet ghosts = new BitSet();
        for (int row = 0; row < owned.length; row++) {
            ghosts.set(row, !owned[row]);
        }
        return new IndexMap(total, indices, ghosts);
    }

    /** The rows of the whole array. */
    public long total() {
        return total;
    }

    /** The local rows, owned or not. */
    public int count() {
        return indices.length;
    }

    /** The global row of a local one. */
    public long index(int row) {
        return indices[row];
    }

    /** A copy of the global rows of all local ones. */
    public long[] indices() {
        return indices.clone();
    }

    /** Whether this piece stores a local row. */
    public boolean owns(int row) {
        return !ghosts.get(Objects.checkIndex(row, indices.length));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other == this
                || (other instanceof IndexMap that
                        && total == that.total
                        && Arrays.equals(indices, that.indices)
                        && ghosts.equals(that.ghosts));
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(total) + indices.length;
    }

    @Override
    public String toString() {
        return "IndexMap(" + indices.length + " rows of " + total + ")";
    }
}
