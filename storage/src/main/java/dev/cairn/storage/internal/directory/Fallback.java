package dev.cairn.storage.internal.directory;

import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.Identity;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The order in which a restart tries checkpoints: the newest, and then its ancestors, never a branch that was given up. */
public final class Fallback {
    private final Storage storage;
    private final Path directory;

    /** Only lower numbers are left to try. */
    private long below = Long.MAX_VALUE;

    /** The ids of those that may be tried, by number; null while nothing is known of the ancestry. */
    private @Nullable Map<Long, UUID> lineage;

    private boolean crossedToEarlierRun;

    public Fallback(Storage storage, Path directory) {
        this.storage = storage;
        this.directory = directory;
    }

    /** Admits only these checkpoints from now on. */
    public void restrictTo(List<Identity> checkpoints) {
        Map<Long, UUID> ids = new HashMap<>();
        checkpoints.forEach(each -> ids.putIfAbsent(each.sequence(), each.id()));
        lineage = ids;
    }

    /** The number to try next, if there is one. */
    public @Nullable Long next(Listing listing) {
        for (Long sequence : listing.sequences().headSet(below, false).descendingSet()) {
            if (lineage == null || lineage.containsKey(sequence)) {
                return sequence;
            }
        }
        return null;
    }

    /** Passes over a checkpoint if it is another one than the ancestor that had its number. */
    public boolean skips(Identity found) {
        boolean stranger = lineage != null && !found.id().equals(lineage.get(found.sequence()));
        below = stranger ? found.sequence() : below;
        return stranger;
    }

    /** Passes over a damaged checkpoint, and learns from it what is left of its ancestry. */
    public void damaged(long sequence) {
        below = sequence;
        if (lineage != null) {
            return;
        }
        Path file = directory.resolve(Listing.nameOf(sequence));
        Optional<List<Identity>> ancestors = CheckpointFile.ancestorsOfDamaged(storage, file);
        if (ancestors.isEmpty()) {
            CheckpointFile.parentOfDamaged(storage, file).ifPresent(parent -> below = Math.min(below, parent + 1));
        } else if (ancestors.get().isEmpty()) {
            crossedToEarlierRun = true;
        } else {
            restrictTo(ancestors.get());
        }
    }

    /** Whether a damaged checkpoint had no parent, so that all those left are of other runs. */
    public boolean hasCrossedToEarlierRun() {
        return crossedToEarlierRun;
    }
}
