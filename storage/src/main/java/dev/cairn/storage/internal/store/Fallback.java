package dev.cairn.storage.internal.store;

import dev.cairn.storage.internal.catalog.Ancestry;
import dev.cairn.storage.internal.catalog.Identity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The order in which a restart tries checkpoints: the newest, and then its ancestors, never a branch that was given up. */
public final class Fallback {
    private final Store store;

    /** Only lower numbers are left to try. */
    private long below = Long.MAX_VALUE;

    /** The ids of those that may be tried, by number; null while nothing is known of the ancestry. */
    private @Nullable Map<Long, UUID> lineage;

    private boolean crossedToEarlierRun;

    public Fallback(Store store) {
        this.store = store;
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
        Store.Remains remains = store.remainsOf(store.pathOf(sequence));
        Ancestry ancestors = remains.ancestors();
        if (ancestors == null) {
            below = remains.parent() == 0 ? below : Math.min(below, remains.parent() + 1);
        } else if (ancestors.listed().isEmpty()) {
            crossedToEarlierRun = true;
        } else {
            restrictTo(store.ancestorsIn(ancestors));
        }
    }

    /** Whether a damaged checkpoint had no parent, so that all those left are of other runs. */
    public boolean hasCrossedToEarlierRun() {
        return crossedToEarlierRun;
    }
}
