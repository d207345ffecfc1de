package dev.cairn.session.internal.plan;

import dev.cairn.api.Region;
import dev.cairn.api.internal.ArrayTraits;
import java.util.Arrays;

/**
 * All that a plan needs to know of one piece of one array.
 *
 * @param decomposition the name of the region in its object; empty for a write
 * @param dimensions those of the array in memory
 */
public record PieceShape(String path, ArrayTraits traits, String decomposition, Region region, long[] dimensions) {
    public boolean isSameAs(PieceShape other) {
        return path.equals(other.path)
                && traits.equals(other.traits)
                && decomposition.equals(other.decomposition)
                && region.equals(other.region)
                && Arrays.equals(dimensions, other.dimensions);
    }
}
