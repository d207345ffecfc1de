package dev.cairn.examples.common;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.OnLoad;

/** How far a run has come. Every rank holds one, so a rank with no cells still knows when to commit. */
@Checkpointed("clock")
public final class Clock {
    @Attribute
    public long step;

    /** A restart with another size fails before any array changes. */
    @Attribute(onLoad = OnLoad.MUST_MATCH)
    final int size;

    /** A clock at step 0. Local. */
    public Clock(Run run) {
        size = run.size();
    }
}
