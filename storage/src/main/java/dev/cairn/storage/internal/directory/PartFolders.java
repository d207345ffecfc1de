package dev.cairn.storage.internal.directory;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.format.Part;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.FileNames;
import dev.cairn.storage.internal.store.Store;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The folders of parts in a directory, while they are written. An attempt has a hidden one, which gets its name just before the top file does. */
final class PartFolders {
    /** HDF5 keeps every part open that it has read, and a process may often have only 1,024 files open. */
    static final int MANY_PARTS = 512;

    private final Storage storage;
    private final Path directory;
    private final Consumer<String> warnings;
    private boolean warnedOfLinks;
    private boolean warnedOfMany;

    PartFolders(Storage storage, Path directory, Consumer<String> warnings) {
        this.storage = storage;
        this.directory = directory;
        this.warnings = warnings;
    }

    static String hiddenName(UUID id) {
        return FileNames.attempt(id, "-parts");
    }

    private Path hidden(UUID id) {
        return directory.resolve(hiddenName(id));
    }

    private Path shown(Identity checkpoint) {
        return directory.resolve(FileNames.parts(checkpoint.sequence(), checkpoint.id()));
    }

    private Path part(UUID id, int number) {
        return hidden(id).resolve(FileNames.part(number));
    }

    void create(UUID id) {
        Io.run("create the directory", hidden(id), () -> storage.createDirectory(hidden(id)));
    }

    OpenFile createPart(UUID id, int number) {
        return unlessRemoved(id, () -> OpenFile.create(storage, part(id, number)));
    }

    OpenFile openPart(UUID id, int number) {
        return unlessRemoved(id, () -> OpenFile.toWrite(storage, part(id, number)));
    }

    OpenFile reopen(OpenFile top) {
        return unlessRemoved(
                FileNames.idOf(String.valueOf(top.path().getFileName())), () -> OpenFile.toRead(storage, top.path()));
    }

    void deletePart(UUID id, int number) {
        Io.run("remove", part(id, number), () -> storage.delete(part(id, number)));
    }

    /**
     * Gives an attempt a part of an earlier checkpoint. Returns false if that part is gone, or is no longer what it was.
     *
     * @throws IOException if it cannot be linked
     */
    boolean linkPart(Identity from, UUID id, Part part) throws IOException {
        Path link = part(id, part.number());
        try {
            storage.link(shown(from).resolve(FileNames.part(part.number())), link);
            try (OpenFile file = OpenFile.toRead(storage, link)) {
                part.check(file);
            }
            return true;
        } catch (NoSuchFileException | DamagedCheckpointException | StorageException e) {
            deletePart(id, part.number());
            return false;
        } catch (IOException e) {
            // It may have been made all the same.
            deletePart(id, part.number());
            throw e;
        }
    }

    /** Makes the folder durable under its name. Until the top file has its own, its hidden name marks the folder as unfinished. */
    void show(Identity attempt) {
        unlessRemoved(attempt.id(), () -> {
            Path hidden = hidden(attempt.id());
            sync(hidden);
            sync(directory);
            Io.run("publish", shown(attempt), () -> storage.rename(hidden, shown(attempt)));
            sync(directory);
            return hidden;
        });
    }

    private void sync(Path folder) {
        Io.run("sync the directory", folder, () -> storage.syncDirectory(folder));
    }

    private <T> T unlessRemoved(UUID id, Supplier<T> step) {
        try {
            return step.get();
        } catch (StorageException e) {
            throw Io.isAbsent(e) ? Store.conflict("Another job removed the unfinished " + hidden(id)) : e;
        }
    }

    void warnOfNoLinks(String reason) {
        if (!warnedOfLinks) {
            warnedOfLinks = true;
            warnings.accept(
                    "No hard link could be made in " + directory + " (" + reason
                            + "), so incremental commits are written whole. Use a file system that has hard links, or leave out incremental()");
        }
    }

    void warnIfMany(int parts) {
        if (parts > MANY_PARTS && !warnedOfMany) {
            warnedOfMany = true;
            warnings.accept(
                    "The checkpoint in " + directory + " has " + parts
                            + " parts. Cairn reads any number, but h5py and other HDF5 readers give fill values, with no error,"
                            + " once they run out of file descriptors. Use fewer parts, raise ulimit -n for those readers, or give them the output of cairn join");
        }
    }
}
