package dev.cairn.storage.internal.directory;

import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.Identity;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;

/** A pin is an empty file beside its checkpoint, so it outlasts the run, and a user can set one from a shell. */
public record Pins(Storage storage, Path directory) {
    public void pin(Identity checkpoint) {
        check(checkpoint);
        Path pin = directory.resolve(Listing.pinOf(checkpoint.sequence()));
        try {
            OpenFile.create(storage, pin).close();
        } catch (StorageException e) {
            if (!(e.getCause() instanceof FileAlreadyExistsException)) {
                throw e;
            }
        }
        Io.run("sync the directory", directory, () -> storage.syncDirectory(directory));
    }

    public void unpin(Identity checkpoint) {
        check(checkpoint);
        Path pin = directory.resolve(Listing.pinOf(checkpoint.sequence()));
        Io.run("remove", pin, () -> storage.delete(pin));
    }

    private void check(Identity checkpoint) {
        try (CheckpointFile file =
                CheckpointFile.open(storage, directory.resolve(Listing.nameOf(checkpoint.sequence())))) {
            if (!file.id().equals(checkpoint.id())) {
                throw new StorageException(file.path()
                        + " is not the checkpoint that was given. Use the factory of the directory that it is in");
            }
        }
    }
}
