package dev.cairn.storage.internal.directory;

import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.Store;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gives a finished file, whose header has this id, its final name. That never replaces another file. */
record Publication(Storage storage, Path hidden, Path published, UUID id) {
    private enum NameTaker {
        THIS_ATTEMPT,
        ANOTHER,
        NOBODY
    }

    /**
     * A link or a rename may report a
     * failure although it succeeded, so after any failure the directory itself is asked.
     *
     * @return why it was not linked; null if it was
     */
    @Nullable
    IOException run() {
        IOException failure;
        try {
            storage.link(hidden, published);
            return null;
        } catch (IOException | RuntimeException | Error e) {
            failure = asIoFailure(e);
        }
        NameTaker taker = taker(failure);
        if (taker == NameTaker.NOBODY) {
            try {
                storage.rename(hidden, published);
                return failure;
            } catch (IOException | RuntimeException | Error e) {
                failure = asIoFailure(e);
            }
            taker = taker(failure);
        }
        if (taker == NameTaker.ANOTHER) {
            throw Store.conflict("Another job published " + published + " first");
        }
        if (taker == NameTaker.NOBODY) {
            throw failure instanceof NoSuchFileException
                    ? Store.conflict("Another job removed the unfinished " + hidden)
                    : Io.failure("publish", published, failure);
        }
        return null;
    }

    /** Opens a hidden file to write, once it has shown that it is the one that rank 0 made. Null if this host has no such file. */
    static @Nullable OpenFile openWithId(Storage storage, Path hidden, UUID id) {
        OpenFile file = null;
        boolean same = false;
        try {
            file = OpenFile.toWrite(storage, hidden);
            same = Header.hasId(file, id);
        } catch (StorageException e) {
            if (!Io.isAbsent(e)) {
                throw e;
            }
        } finally {
            if (file != null && !same) {
                file.abandon();
            }
        }
        return same ? file : null;
    }

    /** A layer may throw anything, also after the name is in place. */
    private static IOException asIoFailure(Throwable thrown) {
        return thrown instanceof IOException e ? e : new IOException(thrown);
    }

    private NameTaker taker(IOException failure) {
        OpenFile file = null;
        try {
            file = OpenFile.toRead(storage, published);
            return Header.hasId(file, id) ? NameTaker.THIS_ATTEMPT : NameTaker.ANOTHER;
        } catch (RuntimeException | Error e) {
            if (e instanceof StorageException absent && Io.isAbsent(absent)) {
                return NameTaker.NOBODY;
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
