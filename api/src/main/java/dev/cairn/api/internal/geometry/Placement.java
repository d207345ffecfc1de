package dev.cairn.api.internal.geometry;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.LayoutException;
import dev.cairn.api.LimitException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayTraits;
import java.util.Arrays;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Where one piece of an array lies, in the whole and in memory. All axes count, the component axis too.
 *
 * @param base the element in memory that holds the first cell
 * @param map if not null, gives the global positions along {@code rowAxis}, where {@code offset} is then 0
 */
public record Placement(
        long[] shape,
        long[] offset,
        long[] size,
        long base,
        long[] strides,
        int rowAxis,
        @Nullable IndexMap map) {
    /**
     * Places a piece, and checks that its array fits.
     *
     * @param region if it is {@link Rows}, with their place
     * @param dimensions those of the array in memory: one length, or one for each axis
     */
    public static Placement of(String path, ArrayTraits traits, Region region, long[] dimensions) {
        try {
            Placement placement = place(path, traits, region, dimensions);
            Strided.product(
                    new long[] {Strided.product(placement.shape), traits.type().bytes()});
            return placement;
        } catch (ArithmeticException e) {
            throw new LimitException(
                    path + " on " + region + " passes the limit of 2^63 bytes for an array; use a smaller shape", e);
        }
    }

    private static Placement place(String path, ArrayTraits traits, Region region, long[] dimensions) {
        int rowAxis = traits.firstCellAxis();
        long[] memory = traits.withComponents(arrayShape(region));
        if (region instanceof Rows) {
            long capacity = dimensions.length == memory.length
                    ? dimensions[rowAxis]
                    : dimensions[0] / Math.max(1, traits.components());
            memory[rowAxis] = Math.max(memory[rowAxis], capacity);
        }
        boolean fits =
                dimensions.length == 1 ? dimensions[0] == Strided.product(memory) : Arrays.equals(dimensions, memory);
        if (!fits && !isEmpty(region)) {
            throw new LayoutException(path + " has " + describe(dimensions) + ", but " + region
                    + (traits.components() == 0 ? "" : " with " + traits.components() + " components") + " needs "
                    + describe(dimensions.length == 1 ? new long[] {Strided.product(memory)} : memory)
                    + ". Make the array and its region match, halo included");
        }
        long[] strides = Strided.stridesOf(memory);
        if (region instanceof Block block) {
            int[] low = block.lowGhosts();
            long base = 0;
            for (int axis = 0; axis < low.length; axis++) {
                base += low[axis] * strides[rowAxis + axis];
            }
            return new Placement(
                    traits.withComponents(block.shape()),
                    traits.withComponentAxis(block.offset(), 0),
                    traits.withComponents(block.size()),
                    base,
                    strides,
                    rowAxis,
                    null);
        }
        IndexMap map = region instanceof IndexMap indices ? indices : null;
        long total = map == null ? ((Rows) region).total() : map.total();
        long first = map == null ? ((Rows) region).offset() : 0;
        return new Placement(
                traits.withComponents(new long[] {total}),
                traits.withComponentAxis(new long[] {first}, 0),
                traits.withComponents(arrayShape(region)),
                0,
                strides,
                rowAxis,
                map);
    }

    /** The least array that holds a region, without components. */
    public static long[] arrayShape(Region region) {
        if (region instanceof Block block) {
            return block.arrayShape();
        }
        return new long[] {region instanceof IndexMap map ? map.count() : ((Rows) region).count()};
    }

    /** The elements of that array. */
    public static long arrayLength(Region region) {
        return Strided.product(arrayShape(region));
    }

    private static boolean isEmpty(Region region) {
        return region instanceof Block block ? block.isEmpty() : arrayLength(region) == 0;
    }

    private static String describe(long[] dimensions) {
        return dimensions.length == 1
                ? "a length of " + dimensions[0]
                : "the dimensions " + Arrays.toString(dimensions);
    }

    /** The elements in memory up to the last of these cells. */
    public long span() {
        long last = base;
        for (int axis = 0; axis < size.length; axis++) {
            last += (size[axis] - 1) * strides[axis];
        }
        return cells() == 0 ? 0 : last + 1;
    }

    public long cells() {
        return Strided.product(size);
    }

    /**
     * The global coordinates of the first cell, in the order of the whole array, whose element passes a test.
     * It looks at every cell, and is meant for errors.
     */
    public long @Nullable [] find(boolean ownedOnly, LongPredicate test) {
        long[] first = null;
        long[] cell = new long[size.length];
        for (long count = cells(), number = 0; number < count; number++) {
            long element = base;
            boolean owned = true;
            long rest = number;
            for (int axis = size.length - 1; axis >= 0; rest /= size[axis--]) {
                long step = rest % size[axis];
                element += step * strides[axis];
                cell[axis] = offset[axis] + step;
                if (map != null && axis == rowAxis) {
                    cell[axis] = map.index((int) step);
                    owned = map.owns((int) step);
                }
            }
            if ((owned || !ownedOnly) && (first == null || Arrays.compare(cell, first) < 0) && test.test(element)) {
                first = cell.clone();
                if (map == null) {
                    break;
                }
            }
        }
        return first;
    }
}
