package dev.cairn.storage.internal.directory;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.Identity;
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
    private final Storage storage;
    private final Path directory;
    private final Retention retention;
    private final Consumer<Path> verifier;
    private final Consumer<String> warnings;
    private final Map<Identity, Boolean> verdicts = new HashMap<>();

    /** The verifier checks every checksum of a file, and throws as a reader does. */
    public Pruning(
            Storage storage, Path directory, Retention retention, Consumer<Path> verifier, Consumer<String> warnings) {
        this.storage = storage;
        this.directory = directory;
        this.retention = retention;
        this.verifier = verifier;
        this.warnings = warnings;
    }

    /** Deletes what has expired, and returns it. */
    public List<Path> delete() {
        List<Path> expired = expired();
        if (!expired.isEmpty()) {
            // A job may have published the newest checkpoint without yet making its name durable.
            Io.run("sync the directory", directory, () -> storage.syncDirectory(directory));
        }
        expired.forEach(file -> Io.run("remove", file, () -> storage.delete(file)));
        return expired;
    }

    /** The files that can go, oldest first. */
    public List<Path> expired() {
        if (retention.keepLast() == 0) {
            return List.of();
        }
        for (int tries = 1; ; tries++) {
            try {
                Listing listing = Listing.confirmed(storage, directory);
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

    private List<Path> expiredIn(Listing listing) {
        Path newest = pathOf(listing.highest());
        List<Identity> ancestors;
        try (CheckpointFile file = CheckpointFile.open(storage, newest)) {
            ancestors = file.summary().ancestors();
        }
        if (retention.expired(ancestors, listing, this::isIntact).isEmpty()) {
            return List.of();
        }
        verifier.accept(newest);
        Set<Identity> expired = new HashSet<>(retention.expired(ancestors, listing, this::isIntact, this::isSound));
        // Verifying can take long enough for someone to set a pin.
        return retention.expired(ancestors, Listing.of(storage, directory), this::isIntact, this::isSound).stream()
                .filter(expired::contains)
                .map(ancestor -> pathOf(ancestor.sequence()))
                .toList();
    }

    private boolean isIntact(Identity ancestor) {
        return RunDirectory.isIntact(storage, directory, ancestor);
    }

    private boolean isSound(Identity ancestor) {
        return verdicts.computeIfAbsent(ancestor, each -> isIntact(each) && passes(pathOf(each.sequence())));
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

    private Path pathOf(long sequence) {
        return directory.resolve(Listing.nameOf(sequence));
    }
}
