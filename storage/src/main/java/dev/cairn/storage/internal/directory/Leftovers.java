package dev.cairn.storage.internal.directory;

import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.FileNames;
import dev.cairn.storage.internal.store.Listing;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Removes what attempts have left, and the parts of deleted checkpoints. A folder of parts goes only if it is hidden, or if a
 * hidden top file marks it, so the parts of a checkpoint that somebody has renamed or moved stay. A failure only warns.
 */
final class Leftovers {
    /** Ends the hidden name of a top file that can no longer be published. */
    private static final String OLD = "-old";

    private static final Pattern HDF5_NAME = Pattern.compile("(?i)\\.(h5|hdf5?|nc4?)\\b");

    private final Storage storage;
    private final Path directory;
    private final Consumer<String> warnings;

    Leftovers(Storage storage, Path directory, Consumer<String> warnings) {
        this.storage = storage;
        this.directory = directory;
        this.warnings = warnings;
    }

    /** Removes the attempts in a listing, but for one. Those of a live job can then not be published. */
    void clear(List<String> names, UUID spared) {
        Set<UUID> withFolders = new LinkedHashSet<>();
        for (String name : names.stream().filter(FileNames::isAttempt).toList()) {
            UUID id = FileNames.idOf(name);
            if (id.equals(spared)) {
                continue;
            }
            if (name.equals(PartFolders.hiddenName(id)) || name.equals(FileNames.attempt(id, OLD))) {
                withFolders.add(id);
            } else if (name.equals(FileNames.attempt(id, "")) && folderOf(id, names) != null) {
                withFolders.add(id);
                orWarn(directory.resolve(name), () -> retire(directory.resolve(name), id));
            } else {
                remove(directory.resolve(name));
            }
        }
        withFolders.forEach(id -> removeParts(id, false));
    }

    /** Takes the name of a top file away, and leaves it as the mark of its folder. */
    void retire(Path top, UUID id) {
        Path old = directory.resolve(FileNames.attempt(id, OLD));
        Io.run("remove", top, () -> {
            try {
                storage.rename(top, old);
            } catch (FileAlreadyExistsException | NoSuchFileException e) {
                storage.delete(top);
            }
        });
    }

    /**
     * Removes the folder of a top file that was retired, and then that file.
     *
     * @param isOwn this job has given the attempt up, so its hidden file will never be published
     */
    void removeParts(UUID id, boolean isOwn) {
        Path hidden = directory.resolve(PartFolders.hiddenName(id));
        orWarn(hidden, () -> {
            // Only now is it certain what the job of this attempt has published.
            List<String> names = Io.namesIn(storage, directory);
            String mark = FileNames.attempt(id, isOwn ? "" : OLD);
            boolean isMarked = isOwn || names.contains(mark);
            if (!isMarked && names.contains(FileNames.attempt(id, ""))) {
                return;
            }
            String folder = isMarked ? folderOf(id, names) : null;
            if (folder != null || (isMarked && !isOwn)) {
                // No top file may come back after a power loss without its parts, and no folder without its mark.
                sync();
            }
            if (folder != null && !isInUse(folder, id, names)) {
                Io.run("remove", directory.resolve(folder), () -> hide(directory.resolve(folder), hidden));
                sync();
            }
            if (isMarked) {
                remove(directory.resolve(mark));
            }
            Io.run("remove", hidden, () -> deleteFolder(hidden));
        });
    }

    private void hide(Path folder, Path hidden) throws IOException {
        try {
            storage.rename(folder, hidden);
        } catch (NoSuchFileException e) {
            // Another job is removing it too.
        }
    }

    private static @Nullable String folderOf(UUID id, List<String> names) {
        return names.stream()
                .filter(name -> FileNames.isPartsOf(name, id))
                .findFirst()
                .orElse(null);
    }

    /** Whether its own top file is here, or a copy under a name of the user's. */
    private boolean isInUse(String folder, UUID id, List<String> names) {
        String top = FileNames.topOf(folder);
        for (String name : names) {
            if (name.equals(top)) {
                try (OpenFile file = OpenFile.toReadIfPresent(storage, directory.resolve(name))) {
                    // One that is damaged may be this very checkpoint.
                    if (file != null && !Header.isSoundButNotTopOf(file, id)) {
                        return true;
                    }
                }
            } else if (HDF5_NAME.matcher(name).find()
                    && !Listing.isReserved(name)
                    && !FileNames.isAttempt(name)
                    && isCopy(name, id)) {
                return true;
            }
        }
        return false;
    }

    /** A file that cannot be read may be a copy, so that failure is passed on, and the parts stay. */
    private boolean isCopy(String name, UUID id) {
        Path path = directory.resolve(name);

        try (OpenFile file = OpenFile.toReadIfPresent(storage, path)) {
            return file != null && id.equals(Header.idOfTop(file));
        } catch (StorageException unreadable) {
            try {
                storage.list(path);
                return false;
            } catch (IOException noDirectory) {
                throw unreadable;
            }
        }
    }

    /** A symbolic link goes by itself, and what it leads to stays. */
    private void deleteFolder(Path folder) throws IOException {
        if (!deleteIfEmpty(folder)) {
            for (String name : Io.namesIn(storage, folder)) {
                if (FileNames.isPart(name)) {
                    storage.delete(folder.resolve(name));
                }
            }
            // NFS keeps a deleted file under another name while it is open. The next commit then tries again.
            deleteIfEmpty(folder);
        }
    }

    private boolean deleteIfEmpty(Path folder) throws IOException {
        try {
            storage.delete(folder);
            return true;
        } catch (DirectoryNotEmptyException e) {
            return false;
        }
    }

    private void sync() {
        Io.run("sync the directory", directory, () -> storage.syncDirectory(directory));
    }

    /** Removes a file that Cairn made. */
    void remove(Path file) {
        try {
            storage.delete(file);
        } catch (IOException | RuntimeException | Error e) {
            warn(file, e);
        }
    }

    private void orWarn(Path file, Runnable removal) {
        try {
            removal.run();
        } catch (RuntimeException | Error e) {
            warn(file, e instanceof StorageException ? Objects.requireNonNullElse(e.getCause(), e) : e);
        }
    }

    private void warn(Path file, Throwable cause) {
        warnings.accept("Cannot remove " + file + " (" + cause + "); the next commit will try again");
    }
}
