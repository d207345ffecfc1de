package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitListener;
import dev.cairn.api.CommitReport;
import java.util.UUID;

/**
 * Remembers the checkpoints that this application publishes, so that the watcher does not take them for another's. They
 * are noted before they get their name, because the watcher may see one before its commit has returned.
 */
final class OwnCheckpoints {
    private final RecentSet<UUID> ids = new RecentSet<>();

    boolean contains(Checkpoint checkpoint) {
        return ids.contains(checkpoint.id());
    }

    CommitListener listener() {
        return new CommitListener.Early() {
            @Override
            public void publishing(UUID id) {
                ids.add(id);
            }

            @Override
            public void committed(int rank, CommitReport report) {}
        };
    }
}
