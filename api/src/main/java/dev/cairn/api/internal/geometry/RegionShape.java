package dev.cairn.api.internal.geometry;

import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import org.jspecify.annotations.Nullable;

/**
 * A region of any kind, as a box in the global array and in the least array in memory that holds it, without components.
 *
 * @param map if not null, gives the global positions along the first axis, where {@code offset} is then 0
 */
public record RegionShape(
        long[] global,
        long[] offset,
        long[] size,
        int[] lowGhosts,
        long[] memory,
        @Nullable IndexMap map) {
    public static RegionShape of(Region region) {
        return RegionKind.of(region).shape(region);
    }

    static RegionShape ofRows(long total, long offset, int count, @Nullable IndexMap map) {
        return new RegionShape(
                new long[] {total}, new long[] {offset}, new long[] {count}, new int[1], new long[] {count}, map);
    }

    /** Whether there is no cell to store or to load. */
    public boolean isEmpty() {
        return Strided.product(size) == 0;
    }
}
