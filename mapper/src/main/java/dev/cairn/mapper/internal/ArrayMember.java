package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * A {@code @FieldArray}.
 *
 * @param on the name of its decomposition; empty for a replicated array
 * @param depth its levels of nesting: 1 for a flat array or a buffer
 */
record ArrayMember(Member member, ArrayTraits traits, String on, int depth) {
    /** The elements of one cell. */
    int perCell() {
        return Math.max(1, traits.components());
    }

    /** The position of the component axis among so many axes. */
    int componentAxis(int axes) {
        return traits.componentsFirst() ? 0 : axes - 1;
    }

    /** Takes the component axis, if there is one, out of a shape. */
    long[] withoutComponents(long[] shape) {
        int first = traits.firstCellAxis();
        return traits.components() == 0 ? shape : Arrays.copyOfRange(shape, first, first + shape.length - 1);
    }

    /** Stands in for a null array of an empty region. */
    Cells noCells() {
        return Cells.of(Array.newInstance(traits.type().primitive(), 0), member.label());
    }

    static Block whole(long[] shape) {
        return Block.of(shape, new long[shape.length], shape);
    }
}
