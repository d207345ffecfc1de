package dev.cairn.mpi.internal;

import dev.cairn.api.RankFailureException;
import java.util.BitSet;

/** The tags under which one rank receives bulk messages. Each belongs to one channel at a time. Thread-safe. */
final class BulkTags {
    private final BitSet taken = new BitSet();

    synchronized int take() {
        int tag = taken.nextClearBit(1);
        if (tag > Transport.MAX_TAG) {
            throw new RankFailureException("All " + Transport.MAX_TAG + " message tags are held by sessions that are"
                    + " in a call, or whose last call failed. Close such sessions, or restart the job");
        }
        taken.set(tag);
        return tag;
    }

    /** Only when no message with this tag can still arrive. */
    synchronized void give(int tag) {
        taken.clear(tag);
    }
}
