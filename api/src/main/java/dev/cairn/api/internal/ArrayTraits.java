package dev.cairn.api.internal;

import dev.cairn.api.Compression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all pieces of an array must agree on, its shape aside.
 *
 * @param components the length of the component axis; 0 for none
 * @param replicated every holder has the whole array, which is stored once
 * @param compression null leaves it to the factory
 * @param axes a name for each axis, the component axis included, or none
 */
public record ArrayTraits(
        ElementType type,
        int components,
        boolean componentsFirst,
        boolean sparse,
        boolean finite,
        boolean replicated,
        String units,
        @Nullable Compression compression,
        List<String> axes) {
    public static ArrayTraits plain(ElementType type) {
        return new ArrayTraits(type, 0, false, false, false, false, "", null, List.of());
    }

    public ArrayTraits with(@Nullable Compression chosen) {
        return new ArrayTraits(type, components, componentsFirst, sparse, finite, replicated, units, chosen, axes);
    }

    public ArrayTraits withAxes(List<String> names) {
        return new ArrayTraits(
                type, components, componentsFirst, sparse, finite, replicated, units, compression, names);
    }

    /** Adds the component axis, if there is one, to a shape. */
    public long[] withComponents(long[] axes) {
        return withComponentAxis(axes, components);
    }

    /** Adds {@code value} at the place of the component axis, if there is one. */
    public long[] withComponentAxis(long[] axes, long value) {
        if (components == 0) {
            return axes;
        }
        long[] all = new long[axes.length + 1];
        System.arraycopy(axes, 0, all, firstCellAxis(), axes.length);
        all[componentsFirst ? 0 : axes.length] = value;
        return all;
    }

    /** The position of the region's first axis among the array's. */
    public int firstCellAxis() {
        return components > 0 && componentsFirst ? 1 : 0;
    }

    @Override
    public String toString() {
        return type
                + (components == 0
                        ? ""
                        : " with " + components + (componentsFirst ? " components first" : " components last"))
                + (sparse ? ", sparse" : "")
                + (finite ? ", finite" : "")
                + (replicated ? ", not decomposed" : "")
                + (units.isEmpty() ? "" : ", in " + Names.quote(units))
                + (axes.isEmpty() ? "" : ", along " + axes)
                + (compression == null || compression.equals(Compression.NONE)
                        ? ""
                        : ", compressed with " + compression);
    }
}
