package dev.cairn.api;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows with no identity of their own, such as particles. A commit appends them in rank order, and within a rank in the
 * order in which the pieces were added. The arrays may be longer than {@link #count()}. A load replaces the
 * {@code Rows} with one that knows its place. No call of this class communicates.
 */
public final class Rows implements Region {
    private final int count;
    private final long offset;
    private final long total;

    private Rows(int count, long offset, long total) {
        if (count < 0 || offset < 0 || total < 0 || count > total - offset) {
            throw new IllegalArgumentException("There cannot be " + count + " rows at " + offset + " of " + total);
        }
        this.count = count;
        this.offset = offset;
        this.total = total;
    }

    /** The first {@code count} rows of this piece's arrays. */
    public static Rows of(int count) {
        return new Rows(count, 0, count);
    }

    /** Rows at a known place, as a load gives them or a {@link CheckpointReader} takes them. A commit ignores the place. */
    public static Rows of(int count, long offset, long total) {
        return new Rows(count, offset, total);
    }

    /** The rows of this piece. */
    public int count() {
        return count;
    }

    /** Where these rows begin in the stored array; 0 for rows that were not loaded. */
    public long offset() {
        return offset;
    }

    /** The rows of the stored array; {@link #count()} for rows that were not loaded. */
    public long total() {
        return total;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Rows that && count == that.count && offset == that.offset && total == that.total;
    }

    @Override
    public int hashCode() {
        return Objects.hash(count, offset, total);
    }

    @Override
    public String toString() {
        return "Rows(" + count + " at " + offset + " of " + total + ")";
    }
}
