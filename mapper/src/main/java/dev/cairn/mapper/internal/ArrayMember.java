package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import dev.cairn.api.Region;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import java.lang.reflect.Array;

/**
 * A {@code @FieldArray}.
 *
 * @param on the name of its decomposition; empty for a replicated array
 * @param depth its levels of nesting: 1 for a flat array or a buffer
 */
record ArrayMember(Member member, ArrayTraits traits, String on, int depth, boolean loadGhosts) {
    /** Stands in for a null array of an empty region. */
    Cells noCells() {
        return Cells.of(Array.newInstance(traits.type().primitive(), 0), member.label());
    }

    /** The block that also owns the halo cells which lie inside the global array. Any other region stays as it is. */
    static Region withInnerGhosts(Region region) {
        if (!(region instanceof Block block) || block.isEmpty()) {
            return region;
        }
        long[] offset = block.offset();
        long[] size = block.size();
        int[] low = block.lowGhosts();
        int[] high = block.highGhosts();
        for (int axis = 0; axis < size.length; axis++) {
            int before = (int) Math.min(low[axis], offset[axis]);
            int after = (int) Math.min(high[axis], block.shape()[axis] - offset[axis] - size[axis]);
            offset[axis] -= before;
            size[axis] += (long) before + after;
            low[axis] -= before;
            high[axis] -= after;
        }
        return Block.of(block.shape(), offset, size).withGhosts(low, high);
    }

    static Block whole(long[] shape) {
        return Block.of(shape, new long[shape.length], shape);
    }
}
