package dev.cairn.session.cases.mistaken;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;

/** Classes for a scan to find fault with. */
public final class Mistaken {
    private Mistaken() {}

    @Checkpointed("twin")
    record Castor(@Attribute Thread worker) {}

    @Checkpointed("twin")
    record Pollux(
            @Decomposition Block block,
            @FieldArray(on = "faces") double[] flux) {}
}
