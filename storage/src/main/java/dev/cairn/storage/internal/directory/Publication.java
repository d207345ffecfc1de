package dev.cairn.storage.internal.directory;

import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;

/** Gives a finished file, whose header has this id, its final name. That never replaces another file. */
record Publication(Storage storage, Path hidden, Path published, UUID id) {
    private enum Holder {
        THIS_ATTEMPT,
        ANOTHER,
        NOBODY
    }

    /**
     * A link or a rename may report a
     * failure although it succeeded, so after any failure the directory itself is asked.
     */
    void run() {
        IOException failure;
        try {
            storage.link(hidden, published);
            return;
        } catch (IOException | RuntimeException | Error e) {
            failure = asIoFailure(e);
        }
        Holder holder = holder(failure);
        if (holder == Holder.NOBODY) {
            try {
                storage.rename(hidden, published);
                return;
            } catch (IOException | RuntimeException | Error e) {
                failure = asIoFailure(e);
            }
            holder = holder(failure);
        }
        if (holder == Holder.ANOTHER) {
            throw Attempt.conflict("Another job published " + published + " first");
        }
        if (holder == Holder.NOBODY) {
            throw failure instanceof NoSuchFileException
                    ? Attempt.conflict("Another job removed the unfinished " + hidden)
                    : Io.failure("publish", published, failure);
        }
    }

    /** A layer may throw anything, also after the name is in place. */
    private static IOException asIoFailure(Throwable thrown) {
        return thrown instanceof IOException e ? e : new IOException(thrown);
    }

    private Holder holder(IOException failure) {
        OpenFile file = null;
        try {
            file = OpenFile.toRead(storage, published);
            return Header.hasId(file, id) ? Holder.THIS_ATTEMPT : Holder.ANOTHER;
        } catch (RuntimeException | Error e) {
            if (e instanceof StorageException absent && Io.isAbsent(absent)) {
                return Holder.NOBODY;
            }
            throw new OutcomeUnknownException(
                    "Publishing " + published + " reported a failure (" + Io.reason(failure)
                            + "), and it cannot be read to see whether it is there. Nothing was deleted; begin and commit again, or restart",
                    e);
        } finally {
            if (file != null) {
                file.abandon();
            }
        }
    }
}
