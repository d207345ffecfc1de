package dev.cairn.api;

import java.util.List;

/** The result of a commit, the same on every rank. It prints as a table. All calls are local. */
public interface CommitReport {
    /** The new checkpoint. */
    Checkpoint checkpoint();

    /** What each rank did, in rank order. */
    List<RankReport> ranks();
}
