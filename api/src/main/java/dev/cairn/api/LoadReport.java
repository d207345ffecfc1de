package dev.cairn.api;

import java.util.List;

/** The result of a load, the same on every rank. It prints as a table. All calls are local. */
public interface LoadReport {
    /** The checkpoint that was read. */
    Checkpoint checkpoint();

    /** What each rank did, in rank order. */
    List<RankReport> ranks();

    /** What the load left out, left at its default, renamed or widened, and the damaged checkpoints that it passed over. */
    List<String> notes();
}
