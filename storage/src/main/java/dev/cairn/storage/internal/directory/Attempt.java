package dev.cairn.storage.internal.directory;

import dev.cairn.api.ConflictException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.Identity;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One try at a checkpoint: a hidden file, until it is published or discarded. */
public record Attempt(Storage storage, Path directory, Identity identity) {
    private enum Holder {
        THIS_ATTEMPT,
        ANOTHER,
        NOBODY
    }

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
                "The host " + Io.host() + " does not see the same " + file
                        + " as rank 0. Give all ranks one directory on a shared file system, which no other job writes to",
                cause);
    }

    /**
     * The commit point: gives the finished file its name, which never replaces another. A link or a rename may report a
     * failure although it succeeded, so after any failure the directory itself is asked.
     */
    void publish() {
        IOException failure;
        try {
            storage.link(hidden(), published());
            return;
        } catch (IOException | RuntimeException | Error e) {
            failure = asIoFailure(e);
        }
        Holder holder = holder(failure);
        if (holder == Holder.NOBODY) {
            try {
                storage.rename(hidden(), published());
                return;
            } catch (IOException | RuntimeException | Error e) {
                failure = asIoFailure(e);
            }
            holder = holder(failure);
        }
        if (holder == Holder.ANOTHER) {
            throw conflict("Another job published " + published() + " first");
        }
        if (holder == Holder.NOBODY) {
            throw failure instanceof NoSuchFileException
                    ? conflict("Another job removed the unfinished " + hidden())
                    : Io.failure("publish", published(), failure);
        }
    }

    /** A layer may throw anything, also after the name is in place. */
    private static IOException asIoFailure(Throwable thrown) {
        return thrown instanceof IOException e ? e : new IOException(thrown);
    }

    private Holder holder(IOException failure) {
        OpenFile file = null;
        try {
            file = OpenFile.toRead(storage, published());
            return Header.hasId(file, identity.id()) ? Holder.THIS_ATTEMPT : Holder.ANOTHER;
        } catch (RuntimeException | Error e) {
            if (e instanceof StorageException absent && Io.isAbsent(absent)) {
                return Holder.NOBODY;
            }
            throw new OutcomeUnknownException(
                    "Publishing " + published() + " reported a failure (" + Io.reason(failure)
                            + "), and it cannot be read to see whether it is there. Nothing was deleted; begin and commit again, or restart",
                    e);
        } finally {
            if (file != null) {
                file.abandon();
            }
        }
    }

    static ConflictException conflict(String what) {
        return new ConflictException(
                what
                        + ". Give each job a directory of its own, with forRun for one. If the other job has ended, call load() to go on from its last checkpoint");
    }
}
