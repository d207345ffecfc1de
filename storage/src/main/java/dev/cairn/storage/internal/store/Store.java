package dev.cairn.storage.internal.store;

import dev.cairn.api.ConflictException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.HostName;
import dev.cairn.api.internal.RankNames;
import dev.cairn.storage.internal.catalog.Ancestry;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.io.Io;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The place where the checkpoints of one run lie. Only a store knows their names and where their bytes are. Every rank
 * has one, and all calls are local. Failures are {@code StorageException}s.
 */
public interface Store {
    /**
     * What can still be read of a damaged or edited checkpoint.
     *
     * @param ancestors null if they are lost
     * @param parent the parent's number, or 0 if that is lost
     */
    record Remains(boolean wasCheckpoint, UUID id, @Nullable Ancestry ancestors, long parent) {}

    Path location();

    /** Names a checkpoint to the user, and to {@link #open}. */
    Path pathOf(long sequence);

    /** A place that does not exist yet is empty. */
    Listing list();

    /**
     * Lists for a reader. A listing is not atomic: beside a writer that prunes, it can miss both the new checkpoint and the
     * old. So one with no checkpoint, which means a fresh start, is made a second time.
     */
    default Listing listConfirmed() {
        Listing listing = list();
        return listing.sequences().isEmpty() ? list() : listing;
    }

    /** Throws unless the place exists or can be created, and leaves nothing behind. */
    void checkCreatable(UUID trial);

    Probe probe();

    /** On rank 0: begins an attempt at a checkpoint, and clears away earlier ones. {@code number} may refuse it. */
    Identity begin(UUID id, ToLongFunction<Listing> number);

    /** On every rank: takes part in the attempt that rank 0 has begun. */
    CheckpointWriter join(Identity attempt, CheckpointWriter.Context context);

    /**
     * On rank 0, once every writer has synced: the commit point. The checkpoint appears whole and durable, and never
     * replaces another.
     *
     * @throws ConflictException if another job was first
     * @throws OutcomeUnknownException if it may or may not have appeared for good
     */
    void publish(Identity attempt);

    /** On rank 0: removes an attempt that was not published. A failure only warns. */
    void discard(Identity attempt);

    /** Opens a checkpoint, which need not be one of this run. */
    StoredCheckpoint open(Path checkpoint);

    Remains remainsOf(Path checkpoint);

    /** Opens a checkpoint whose cells so many ranks are about to read, or whose parts are to be checked; 0 for neither. */
    default StoredCheckpoint open(Path checkpoint, int readers) {
        StoredCheckpoint opened = open(checkpoint);
        try {
            if (readers > 0) {
                opened.hold(readers);
            }
            return opened;
        } catch (RuntimeException | Error e) {
            opened.close();
            throw e;
        }
    }

    /** Null if there is none under that name. */
    default @Nullable StoredCheckpoint openIfPresent(Path checkpoint) {
        return openIfPresent(checkpoint, 0);
    }

    default @Nullable StoredCheckpoint openIfPresent(Path checkpoint, int readers) {
        try {
            return open(checkpoint, readers);
        } catch (StorageException e) {
            if (Io.isAbsent(e)) {
                return null;
            }
            throw e;
        }
    }

    /** Whether this very checkpoint is here under its own number, with a sound header, its full length and its parts. */
    default boolean has(Identity checkpoint) {
        try (StoredCheckpoint found = openIfPresent(pathOf(checkpoint.sequence()), 1)) {
            return found != null && found.id().equals(checkpoint.id());
        } catch (DamagedCheckpointException | FormatTooNewException e) {
            return false;
        }
    }

    /** The ancestors that a checkpoint lists and, if it has left some out, those that the oldest of them list in turn. */
    default List<Identity> ancestorsIn(Ancestry ancestry) {
        List<Identity> all = new ArrayList<>(ancestry.listed());
        boolean hasMore = ancestry.hasMore();
        for (int asked = all.size() - 1, known = 0;
                hasMore && asked >= known && all.size() < Ancestry.MAX_ANCESTORS;
                asked--) {
            Ancestry older = ancestryOf(all.get(asked));
            if (older != null) {
                known = all.size();
                long oldest = all.get(known - 1).sequence();
                older.listed().stream().filter(each -> each.sequence() < oldest).forEach(all::add);
                hasMore = older.hasMore();
                asked = all.size();
            }
        }
        return all.subList(0, Math.min(all.size(), Ancestry.MAX_ANCESTORS));
    }

    /** Null unless this very checkpoint is here, with a sound summary. */
    private @Nullable Ancestry ancestryOf(Identity checkpoint) {
        try (StoredCheckpoint found = openIfPresent(pathOf(checkpoint.sequence()))) {
            return found != null && found.id().equals(checkpoint.id())
                    ? found.summary().ancestry()
                    : null;
        } catch (DamagedCheckpointException | FormatTooNewException | StorageException e) {
            // An old file must not stop a load, and with fewer ancestors retention only deletes less.
            return null;
        }
    }

    /** Makes durable what any job has published. */
    void sync();

    void delete(long sequence);

    /** Sets or removes the mark that keeps a checkpoint from retention. Throws if it is not here. */
    void setPinned(Identity checkpoint, boolean pinned);

    /** Throws unless this very checkpoint is here under its own number. */
    default void checkIsHere(Identity checkpoint) {
        try (StoredCheckpoint found = open(pathOf(checkpoint.sequence()))) {
            if (!found.id().equals(checkpoint.id())) {
                throw new StorageException(found.path()
                        + " is not the checkpoint that was given. Use the factory of the directory that it is in");
            }
        }
    }

    /** The error for a rank that does not see what rank 0 sees. */
    static StorageException notShared(Path file, @Nullable Throwable cause) {
        return new StorageException(
                "The host " + HostName.local() + " does not see the same " + file + " as " + RankNames.of(0)
                        + ". Give all ranks one directory on a shared file system, which no other job writes to",
                cause);
    }

    static ConflictException conflict(String what) {
        return new ConflictException(
                what
                        + ". Give each job a directory of its own, with forRun for one. If the other job has ended, call load() to go on from its last checkpoint");
    }
}
