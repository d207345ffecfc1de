package dev.cairn.api.internal.geometry;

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
        RegionShape box = RegionShape.of(region);
        long[] memory = traits.withComponents(box.memory());
        if (RegionKind.of(region).allowsSpareRows()) {
            int level = Math.min(rowAxis, dimensions.length - 1);
            long[] oneRow = traits.levels(traits.withComponents(new long[] {1}), dimensions.length);
            memory[rowAxis] = Math.max(memory[rowAxis], dimensions[level] / oneRow[level]);
        }
        long[] needed = traits.levels(memory, dimensions.length);
        if (!Arrays.equals(dimensions, needed) && !box.isEmpty()) {
            throw new LayoutException(path + " has " + describe(dimensions) + ", but " + region
                    + (traits.components() == 0 ? "" : " with " + traits.components() + " components")
                    + (traits.form().folded() == 0 ? "" : " in pairs") + " needs " + describe(needed)
                    + ". Make the array and its region match, halo included");
        }
        long[] strides = Strided.stridesOf(memory);
        long base = 0;
        for (int axis = 0; axis < box.size().length; axis++) {
            base += box.lowGhosts()[axis] * strides[rowAxis + axis];
        }
        return new Placement(
                traits.withComponents(box.global()),
                traits.withZeros(box.offset()),
                traits.withComponents(box.size()),
                base,
                strides,
                rowAxis,
                box.map());
    }

    /** The elements of the least array that holds a region, without components. */
    public static long arrayLength(Region region) {
        return Strided.product(RegionShape.of(region).memory());
    }

    private static String describe(long[] dimensions) {
        return dimensions.length == 1
                ? "a length of " + dimensions[0]
                : "the dimensions " + Arrays.toString(dimensions);
    }

    /** The same, with those arrays of another that are equal. Many small pieces then take less memory, and stay in the cache. */
    Placement sharingWith(Placement other) {
        return new Placement(
                shared(shape, other.shape),
                offset,
                shared(size, other.size),
                base,
                shared(strides, other.strides),
                rowAxis,
                map);
    }

    private static long[] shared(long[] own, long[] other) {
        return Arrays.equals(own, other) ? other : own;
    }

    /** Of a piece on rows: its rows from {@code first} on, each taken from the global row that the map gives. */
    public Placement window(int first, IndexMap rows) {
        long[] windowSize = size.clone();
        windowSize[rowAxis] = rows.count();
        return new Placement(
                shape, new long[offset.length], windowSize, base + first * strides[rowAxis], strides, rowAxis, rows);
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
