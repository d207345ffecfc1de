package dev.cairn.storage.internal.store;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.StorageException;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.io.Io;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Retention outside a commit. A commit has just written the checkpoint that it keeps; this has to read it first. It
 * leaves hidden files alone, since they may be a running job's.
 */
public final class Pruning {
    private final Store store;
    private final Retention retention;
    private final Consumer<Path> verifier;
    private final Consumer<String> warnings;
    private final Map<Identity, Boolean> verdicts = new HashMap<>();

    /** The verifier checks every checksum of a file, and throws as a reader does. */
    public Pruning(Store store, Retention retention, Consumer<Path> verifier, Consumer<String> warnings) {
        this.store = store;
        this.retention = retention;
        this.verifier = verifier;
        this.warnings = warnings;
    }

    /** Deletes what has expired, and returns it. */
    public List<Path> delete() {
        List<Long> expired = expiredNumbers();
        if (!expired.isEmpty()) {
            // A job may have published the newest checkpoint without yet making its name durable.
            store.sync();
        }
        expired.forEach(store::delete);
        return expired.stream().map(store::pathOf).toList();
    }

    /** The files that can go, oldest first. */
    public List<Path> expired() {
        return expiredNumbers().stream().map(store::pathOf).toList();
    }

    private List<Long> expiredNumbers() {
        if (retention.keepLast() == 0) {
            return List.of();
        }
        for (int tries = 1; ; tries++) {
            try {
                Listing listing = store.listConfirmed();
                return listing.sequences().isEmpty() ? List.of() : expiredIn(listing);
            } catch (DamagedCheckpointException e) {
                throw new DamagedCheckpointException(
                        "Nothing was deleted, as the newest checkpoint is not sound; to prune, move it away. "
                                + e.getMessage(),
                        e);
            } catch (StorageException e) {
                // If a job has pruned what was to be kept, there is a newer checkpoint by now.
                if (!Io.isAbsent(e) || tries == Listing.MAX_TRIES) {
                    throw e;
                }
            }
        }
    }

    private List<Long> expiredIn(Listing listing) {
        Path newest = store.pathOf(listing.highest());
        List<Identity> ancestors;
        try (StoredCheckpoint file = store.open(newest)) {
            ancestors = store.ancestorsIn(file.summary().ancestry());
        }
        if (retention.expired(ancestors, listing, store::has, store::has).isEmpty()) {
            return List.of();
        }
        verifier.accept(newest);
        Set<Identity> expired = new HashSet<>(retention.expired(ancestors, listing, store::has, this::isSound));
        // Verifying can take long enough for someone to set a pin.
        return retention.expired(ancestors, store.list(), store::has, this::isSound).stream()
                .filter(expired::contains)
                .map(Identity::sequence)
                .toList();
    }

    private boolean isSound(Identity ancestor) {
        return verdicts.computeIfAbsent(ancestor, each -> store.has(each) && passes(store.pathOf(each.sequence())));
    }

    private boolean passes(Path file) {
        try {
            verifier.accept(file);
            return true;
        } catch (DamagedCheckpointException e) {
            warnings.accept("A damaged checkpoint stays, and does not count as kept. " + e.getMessage());
            return false;
        }
    }
}
