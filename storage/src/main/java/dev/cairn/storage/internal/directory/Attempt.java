package dev.cairn.storage.internal.directory;

import dev.cairn.api.ConflictException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.HostName;
import dev.cairn.api.internal.RankNames;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.Identity;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One try at a checkpoint: a hidden file, until it is published or discarded. */
public record Attempt(Storage storage, Path directory, Identity identity) {
    public Path hidden() {
        return directory.resolve(Listing.hiddenName(identity.id(), ""));
    }

    /** A file for one rank's own use during the attempt. */
    public Path scratch(int rank) {
        return directory.resolve(Listing.hiddenName(identity.id(), "-" + rank));
    }

    public Path published() {
        return directory.resolve(Listing.nameOf(identity.sequence()));
    }

    /** Opens the hidden file, once it has shown that it is the one that rank 0 made. */
    public OpenFile join() {
        OpenFile file;
        try {
            file = OpenFile.toWrite(storage, hidden());
        } catch (StorageException e) {
            throw Io.isAbsent(e) ? notShared(hidden(), e) : e;
        }
        try {
            if (!Header.hasId(file, identity.id())) {
                throw notShared(hidden(), null);
            }
            return file;
        } catch (RuntimeException e) {
            file.abandon();
            throw e;
        }
    }

    /** The error for a rank that does not see the file that rank 0 sees. */
    public static StorageException notShared(Path file, @Nullable Throwable cause) {
        return new StorageException(
                "The host " + HostName.local() + " does not see the same " + file + " as " + RankNames.of(0)
                        + ". Give all ranks one directory on a shared file system, which no other job writes to",
                cause);
    }

    /** The commit point. */
    void publish() {
        new Publication(storage, hidden(), published(), identity.id()).run();
    }

    static ConflictException conflict(String what) {
        return new ConflictException(
                what
                        + ". Give each job a directory of its own, with forRun for one. If the other job has ended, call load() to go on from its last checkpoint");
    }
}
