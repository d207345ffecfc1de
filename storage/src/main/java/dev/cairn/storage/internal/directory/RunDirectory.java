package dev.cairn.storage.internal.directory;

import dev.cairn.api.CairnException;
import dev.cairn.api.ConflictException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.Identity;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session's dealings with its directory, all on rank 0. It takes no lock. Two jobs exclude each other because each
 * creates its hidden file <em>before</em> it lists and removes those of others: of two attempts that overlap, at least one
 * sees the other's file, hidden or published.
 */
public final class RunDirectory {
    /** Older ancestors are forgotten, and so never deleted. */
    private static final int MAX_ANCESTORS = 4096;

    private final Environment environment;
    private final Storage storage;
    private final Path directory;
    private final Retention retention;
    private final Consumer<String> warnings;
    /** The directories in which this session made a subdirectory. */
    private final Set<Path> extended = new HashSet<>();

    private boolean parentsSynced;
    private boolean probesCleared;
    private long highestSeen;

    /** The highest number of another job that a commit has reported. */
    private long conflicting;

    /** This session has published a checkpoint here, or loaded one from here. */
    private boolean established;

    private List<Identity> ancestors = List.of();
    /** The last attempt, if nobody could tell whether it got its name. */
    private @Nullable Identity inDoubt;

    public RunDirectory(
            Environment environment, Storage storage, Path directory, Retention retention, Consumer<String> warnings) {
        this.environment = environment;
        this.storage = storage;
        this.directory = directory;
        this.retention = retention;
        this.warnings = warnings;
    }

    public Path directory() {
        return directory;
    }

    public Listing list() {
        return Listing.of(storage, directory);
    }

    /** Accepts the checkpoints in a listing as the past; any later one is another job's. */
    public void accept(Listing listing) {
        highestSeen = established ? Math.max(highestSeen, listing.highest()) : listing.highest();
    }

    /** Whether the directory had checkpoints when it was last accepted. */
    public boolean hasCheckpoints() {
        return highestSeen > 0;
    }

    /** Throws unless it is true to say, of a listing with no checkpoint, that this is a first run. */
    public void checkFirstRun(Listing empty) {
        resolveDoubt(empty);
        if (established && !ancestors.isEmpty()) {
            throw new StorageException(
                    directory
                            + " no longer has the checkpoints of this session, so this is not taken for a first run. Put them back, or open a new session to start afresh");
        }
        MissingDirectory.nearestExisting(storage, directory, environment.newId(), this::remove);
        accept(empty);
    }

    /** Takes a checkpoint that was loaded as the parent of the next. The program has then dealt with any conflict. */
    public void continueFrom(Identity loaded, List<Identity> itsAncestors, boolean isHere) {
        inDoubt = null;
        descendFrom(loaded, itsAncestors);
        established = isHere;
        highestSeen = Math.max(Math.max(highestSeen, conflicting), isHere ? loaded.sequence() : 0);
    }

    /** The parent of the next checkpoint, if it lies in this directory. */
    public @Nullable Identity parent() {
        return established && !ancestors.isEmpty() ? ancestors.get(0) : null;
    }

    /** Whether a checkpoint lies in this directory, under its own number. */
    public boolean has(Identity checkpoint) {
        return isIntact(storage, directory, checkpoint);
    }

    /** Whether a file that was a checkpoint lies in this directory, or has the id of one that does. */
    public boolean holdsOriginalOf(Path copy) {
        if (directory
                .toAbsolutePath()
                .normalize()
                .equals(copy.toAbsolutePath().normalize().getParent())) {
            return true;
        }
        try (OpenFile file = OpenFile.toRead(storage, copy)) {
            UUID id = Header.readUnchecked(file).id();
            return list().sequences().descendingSet().stream().anyMatch(sequence -> has(new Identity(sequence, id)));
        } catch (StorageException e) {
            return false;
        }
    }

    /** Pins a checkpoint, unless it is beyond the reach of retention. */
    public void pin(Identity checkpoint) {
        if (has(checkpoint)) {
            new Pins(storage, directory).pin(checkpoint);
        }
    }

    /** The last checkpoint that this session published or loaded, and then its ancestors. */
    public List<Identity> lineage() {
        resolveDoubt(list());
        return ancestors;
    }

    private void descendFrom(Identity parent, List<Identity> itsAncestors) {
        ancestors = Stream.concat(Stream.of(parent), itsAncestors.stream())
                .limit(MAX_ANCESTORS)
                .toList();
    }

    /** The ancestors of the next checkpoint, newest first. */
    public List<Identity> ancestors() {
        return ancestors;
    }

    /** Creates the hidden file of a new attempt, and clears away what earlier ones left. */
    public Attempt begin() {
        UUID id = environment.newId();
        Path hidden = directory.resolve(Listing.hiddenName(id, ""));
        // Closing hands the id to the file server, where other hosts will look for it.
        try (OpenFile file = create(hidden)) {
            Listing listing = list();
            resolveDoubt(listing);
            if (listing.highest() > highestSeen) {
                conflicting = listing.highest();
                throw Attempt.conflict(directory.resolve(Listing.nameOf(listing.highest()))
                        + " appeared during this session, so another job writes there");
            }
            if (established && listing.highest() < highestSeen) {
                // Whoever made the directory anew has hardly synced it.
                parentsSynced = false;
                warnings.accept(
                        directory.resolve(Listing.nameOf(highestSeen))
                                + " has been moved or deleted during this session. The numbering goes on, so the earlier checkpoints can be put back");
            }
            listing.hidden().stream()
                    .map(directory::resolve)
                    .filter(leftover -> !leftover.equals(hidden))
                    .forEach(this::remove);
            if (!probesCleared) {
                // Only once, since a probe may be a live reader's, which then has to try again.
                listing.probes().forEach(leftover -> remove(directory.resolve(leftover)));
                probesCleared = true;
            }
            file.write(Header.draft(id), 0);
            // The parent stays on record even if it is gone.
            ancestors = Stream.concat(
                            ancestors.stream().limit(1),
                            ancestors.stream()
                                    .skip(1)
                                    .filter(each -> listing.sequences().contains(each.sequence())))
                    .toList();
            return new Attempt(
                    storage,
                    directory,
                    new Identity(Math.max(listing.highest(), established ? highestSeen : 0) + 1, id));
        } catch (RuntimeException e) {
            remove(hidden);
            throw e;
        }
    }

    /** An attempt that never got its name is nobody's parent, and its number is free. */
    private void resolveDoubt(Listing listing) {
        Identity attempt = inDoubt;
        if (attempt != null && listing.highest() < attempt.sequence()) {
            highestSeen = attempt.sequence() - 1;
            established = ancestors.size() > 1 && established;
            ancestors = ancestors.stream().filter(each -> !each.equals(attempt)).toList();
        }
        inDoubt = null;
    }

    private OpenFile create(Path hidden) {
        try {
            return OpenFile.create(storage, hidden);
        } catch (StorageException e) {
            if (Io.isAbsent(e)) {
                parentsSynced = false;
                Io.createDirectories(storage, directory.toAbsolutePath(), extended::add);
            } else {
                // The quota may be too full of leftovers even for an empty file.
                List<String> leftovers = list().hidden();
                if (leftovers.isEmpty()) {
                    throw e;
                }
                leftovers.forEach(name -> remove(directory.resolve(name)));
            }
            return OpenFile.create(storage, hidden);
        }
    }

    /** Publishes a finished and synced attempt, and makes that durable. */
    public void publish(Attempt attempt) {
        if (!parentsSynced) {
            syncParents();
            parentsSynced = true;
        }
        try {
            attempt.publish();
        } catch (ConflictException e) {
            conflicting = attempt.identity().sequence();
            throw e;
        } catch (OutcomeUnknownException e) {
            inDoubt = attempt.identity();
            advanceTo(attempt);
            throw e;
        }
        advanceTo(attempt);
        remove(attempt.hidden());
        try {
            storage.syncDirectory(directory);
        } catch (IOException | RuntimeException | Error e) {
            throw new OutcomeUnknownException(
                    attempt.published() + " is whole, but its directory could not be synced (" + e
                            + "), so a power loss could take it back. Nothing was deleted; begin and commit again, or restart",
                    e);
        }
    }

    /**
     * Makes the path to the directory durable, whoever made it: a script, or a job that died before it got this far.
     * A parent that this session did not change may well be unreadable, or on a mount that cannot sync.
     */
    private void syncParents() {
        for (Path parent = directory.toAbsolutePath().getParent(); parent != null; parent = parent.getParent()) {
            try {
                storage.syncDirectory(parent);
            } catch (IOException e) {
                if (extended.contains(parent)) {
                    throw Io.failure("sync the directory", parent, e);
                }
            }
        }
    }

    private void advanceTo(Attempt attempt) {
        highestSeen = attempt.identity().sequence();
        established = true;
        descendFrom(attempt.identity(), ancestors);
    }

    /** Applies retention. Only for after a {@link #publish} that returned. */
    public void prune() {
        if (retention.keepLast() == 0) {
            return;
        }
        Identity newest = ancestors.get(0);
        List<Identity> older = ancestors.subList(1, ancestors.size());
        try {
            List<Identity> left = new ArrayList<>(older);
            for (Identity expired : retention.expired(older, list(), each -> isIntact(storage, directory, each))) {
                if (remove(directory.resolve(Listing.nameOf(expired.sequence())))) {
                    left.remove(expired);
                }
            }
            descendFrom(newest, left);
        } catch (RuntimeException | Error e) {
            warnings.accept("Old checkpoints stay for now: " + (e instanceof CairnException ? e.getMessage() : e));
        }
    }

    static boolean isIntact(Storage storage, Path directory, Identity ancestor) {
        try (CheckpointFile file =
                CheckpointFile.open(storage, directory.resolve(Listing.nameOf(ancestor.sequence())))) {
            return file.id().equals(ancestor.id());
        } catch (DamagedCheckpointException | FormatTooNewException e) {
            return false;
        } catch (StorageException e) {
            if (Io.isAbsent(e)) {
                return false;
            }
            throw e;
        }
    }

    /** Removes a file that Cairn made. A failure only warns. */
    public boolean remove(Path file) {
        try {
            storage.delete(file);
            return true;
        } catch (IOException | RuntimeException | Error e) {
            warnings.accept("Cannot remove " + file + " (" + e + "); the next commit will try again");
            return false;
        }
    }
}
