package dev.cairn.api.internal.geometry;

import dev.cairn.api.Region;
import dev.cairn.api.internal.ArrayTraits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Places a run of pieces. The arrays of one object mostly lie alike, and then share one {@link Placement}. */
public final class Placer {
    private record Placed(ArrayTraits traits, Region region, long[] dimensions, Placement placement) {}

    private @Nullable Placed last;

    /** As {@link Placement#of}. */
    @SuppressWarnings("ReferenceEquality") // To compare two index maps would cost more than it saves.
    public Placement place(String path, ArrayTraits traits, Region region, long[] dimensions) {
        if (last == null
                || last.region() != region
                || last.traits().type() != traits.type()
                || last.traits().components() != traits.components()
                || last.traits().componentsFirst() != traits.componentsFirst()
                || !last.traits().form().equals(traits.form())
                || !Arrays.equals(last.dimensions(), dimensions)) {
            Placement placement = Placement.of(path, traits, region, dimensions);
            last = new Placed(
                    traits, region, dimensions, last == null ? placement : placement.sharingWith(last.placement()));
        }
        return last.placement();
    }
}
