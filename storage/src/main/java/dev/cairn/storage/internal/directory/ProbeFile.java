package dev.cairn.storage.internal.directory;

import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.LocalStorage;
import dev.cairn.storage.internal.io.OpenFile;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A small file that goes the way of a checkpoint: rank 0 writes it and gives it a second name, and the other ranks open
 * it. No writer takes it for an attempt, and no reader for a checkpoint.
 */
public record ProbeFile(Storage storage, Path folder, UUID id) {
    private static final Pattern READ_ONLY = Pattern.compile("(?i)read.only|permission denied|not permitted");

    /** A probe for a directory. If that does not exist yet, it lies in the nearest one above. */
    public static ProbeFile of(Storage storage, Path directory, UUID id, Consumer<Path> remover) {
        return new ProbeFile(storage, MissingDirectory.nearestExisting(storage, directory, id, remover), id);
    }

    private Path draft() {
        return folder.resolve(Listing.probeName(id, "-new"));
    }

    private Path published() {
        return folder.resolve(Listing.probeName(id, ""));
    }

    public void write() {
        try (OpenFile file = OpenFile.create(storage, draft())) {
            file.write(Header.draft(id), 0);
        }
    }

    /** Whether a failure of {@link #write} says that this process may not write there, and not that writing is broken. */
    public boolean isReadOnly(StorageException failure) {
        return failure.getCause() instanceof AccessDeniedException
                || (failure.getCause() instanceof IOException cause
                        && READ_ONLY.matcher(Io.reason(cause)).find())
                || LocalStorage.isReadOnly(folder);
    }

    public void publish() {
        new Publication(storage, draft(), published(), id).run();
    }

    /** Whether this host sees the file, and may write to it. */
    public boolean isVisible() {
        try (OpenFile file = OpenFile.toWrite(storage, published())) {
            return Header.hasId(file, id);
        } catch (StorageException e) {
            if (Io.isAbsent(e)) {
                return false;
            }
            throw e;
        }
    }

    public List<Path> names() {
        return List.of(draft(), published());
    }
}
