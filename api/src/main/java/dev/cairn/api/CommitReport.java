package dev.cairn.api;

import java.util.List;

/** The result of a commit, the same on every rank. It prints as a table. All calls are local. */
public interface CommitReport {
    /** The new checkpoint. */
    Checkpoint checkpoint();

    /** What each rank did, in rank order. */
    List<RankReport> ranks();

    /** The bytes that all ranks wrote. */
    default long bytesWritten() {
        return ranks().stream().mapToLong(RankReport::bytesWritten).sum();
    }

    /** The bytes that an incremental commit did not write, because an earlier part has them. */
    default long bytesReused() {
        return ranks().stream().mapToLong(RankReport::bytesReused).sum();
    }
}
