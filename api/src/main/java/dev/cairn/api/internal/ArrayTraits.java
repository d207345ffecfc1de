package dev.cairn.api.internal;

import dev.cairn.api.Compression;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all pieces of an array must agree on, its shape aside.
 *
 * @param components the components of a cell, over all component axes; 0 if there is no such axis
 * @param replicated every holder has the whole array, which is stored once
 * @param compression null leaves it to the factory
 * @param axes a name for each axis that HDF5 sees, or none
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
        List<String> axes,
        CellForm form) {

    public static ArrayTraits plain(ElementType type) {
        return new ArrayTraits(type, 0, false, false, false, false, "", null, List.of(), CellForm.PLAIN);
    }

    public ArrayTraits with(@Nullable Compression chosen) {
        return new ArrayTraits(
                type, components, componentsFirst, sparse, finite, replicated, units, chosen, axes, form);
    }

    public ArrayTraits with(CellForm other) {
        return new ArrayTraits(
                type, components, componentsFirst, sparse, finite, replicated, units, compression, axes, other);
    }

    public ArrayTraits withAxes(List<String> names) {
        return new ArrayTraits(
                type, components, componentsFirst, sparse, finite, replicated, units, compression, names, form);
    }

    /** The elements of one cell. */
    public long perCell() {
        return (long) Math.max(1, components) * Math.max(1, form.folded());
    }

    /** Adds the component axes and the folded axis to the shape of a region. */
    public long[] withComponents(long[] cells) {
        long[] all = withZeros(cells);
        int first = componentsFirst ? 0 : cells.length;
        for (int axis = 0; axis < componentAxes(); axis++) {
            all[first + axis] =
                    form.tensor().isEmpty() ? components : form.tensor().get(axis);
        }
        if (form.folded() > 0) {
            all[all.length - 1] = form.folded();
        }
        return all;
    }

    /** Adds a 0 for each of those axes to a position in a region. */
    public long[] withZeros(long[] cell) {
        if (extraAxes() == 0) {
            return cell;
        }
        long[] all = new long[cell.length + extraAxes()];
        System.arraycopy(cell, 0, all, firstCellAxis(), cell.length);
        return all;
    }

    /** Takes those axes out of a shape. */
    public long[] withoutComponents(long[] shape) {
        return Arrays.copyOfRange(shape, firstCellAxis(), firstCellAxis() + shape.length - extraAxes());
    }

    /** How many axes the array has beyond those of its region. */
    public int extraAxes() {
        return componentAxes() + (form.folded() > 0 ? 1 : 0);
    }

    public int componentAxes() {
        return components == 0 ? 0 : Math.max(1, form.tensor().size());
    }

    /** The position of the region's first axis among the array's. */
    public int firstCellAxis() {
        return componentsFirst ? componentAxes() : 0;
    }

    /** A shape of the array or of its chunks, as HDF5 sees it. */
    public long[] folded(long[] shape) {
        return form.folded() == 0 ? shape : Arrays.copyOf(shape, shape.length - 1);
    }

    /**
     * The lengths of the levels of a Java array that holds a shape. A flat array merges all axes, and the last level of
     * tensors or complex numbers may merge the last ones.
     */
    public long[] levels(long[] shape, int depth) {
        if (depth >= shape.length || (depth > 1 && form.equals(CellForm.PLAIN))) {
            return shape;
        }
        long[] levels = Arrays.copyOf(shape, depth);
        for (int axis = depth; axis < shape.length; axis++) {
            levels[depth - 1] = Math.multiplyExact(levels[depth - 1], shape[axis]);
        }
        return levels;
    }

    @Override
    public String toString() {
        return (form.folded() == 0 ? type : type.isFloating() ? "complex " + type : "text")
                + (components == 0
                        ? ""
                        : " with " + (form.tensor().isEmpty() ? components : form.tensor())
                                + (componentsFirst ? " components first" : " components last"))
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
