package dev.cairn.storage.internal.directory;

import dev.cairn.api.StorageException;
import dev.cairn.api.internal.HostName;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.io.Io;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a directory that the first commit will create from one that is missing because its file system is. */
final class MissingDirectory {
    private MissingDirectory() {}

    /** The directory, or else the nearest one above it, in which it can be created. It leaves nothing behind. */
    static Path nearestExisting(Storage storage, Path directory, UUID id, Consumer<Path> remover) {
        Path missing = null;
        for (Path path = directory.toAbsolutePath(); path != null; missing = path, path = path.getParent()) {
            List<String> names = namesIn(storage, path);
            if (names == null) {
                continue;
            }
            if (missing == null) {
                return path;
            }
            if (names.contains(String.valueOf(missing.getFileName())) && namesIn(storage, missing) == null) {
                throw refusal(directory, missing + " is a link to a directory that does not exist", null);
            }
            // Not the missing directory itself, which another job may be about to use.
            Path trial = path.resolve(".cairn-trial-" + id);
            try {
                storage.createDirectory(trial);
            } catch (IOException e) {
                throw refusal(directory, "no directory can be created in " + path + " (" + Io.reason(e) + ")", e);
            }
            remover.accept(trial);
            return path;
        }
        throw refusal(directory, "nor does any directory above it", null);
    }

    /** Null if the directory does not exist. */
    private static @Nullable List<String> namesIn(Storage storage, Path directory) {
        try {
            return storage.list(directory);
        } catch (NoSuchFileException e) {
            return null;
        } catch (AccessDeniedException e) {
            // A directory may admit new entries without showing those that it has.
            return List.of();
        } catch (IOException e) {
            throw Io.failure("list", directory, e);
        }
    }

    private static StorageException refusal(Path directory, String cause, @Nullable IOException failure) {
        return new StorageException(
                directory + " does not exist on " + HostName.local() + ", and " + cause
                        + ", so this is not taken for a first run. Mount the file system, or correct the path",
                failure);
    }
}
