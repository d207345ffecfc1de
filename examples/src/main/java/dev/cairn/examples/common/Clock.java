package dev.cairn.examples.common;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.api.SchemaException;

/** How far a run has come. Every rank holds one, so a rank with no cells still knows when to commit. */
@Checkpointed("clock")
public final class Clock {
    @Attribute
    public long step;

    @Attribute
    private int size;

    private final int requestedSize;

    /** A clock at step 0. Local. */
    public Clock(Run run) {
        size = run.size();
        requestedSize = run.size();
    }

    /** After a load, throws {@link SchemaException} if the checkpoint is of another size. Local. */
    public void requireSameSize() {
        if (size != requestedSize) {
            throw new SchemaException("The checkpoint has the size " + size + ", not " + requestedSize + ".");
        }
    }
}
