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

    /** Whether a cell of the array in memory is no ghost. */
    public boolean owns(long cell) {
        long rest = cell;
        for (int axis = size.length - 1; axis >= 0; rest /= memory[axis--]) {
            long step = rest % memory[axis] - lowGhosts[axis];
            if (step < 0 || step >= size[axis]) {
                return false;
            }
        }
        return map == null || map.owns((int) cell);
    }

    /** Where in memory the n-th cell of the box lies. */
    public long inMemory(long n) {
        long cell = 0;
        long stride = 1;
        long rest = n;
        for (int axis = size.length - 1; axis >= 0; stride *= memory[axis], rest /= size[axis--]) {
            cell += (rest % size[axis] + lowGhosts[axis]) * stride;
        }
        return cell;
    }
}
