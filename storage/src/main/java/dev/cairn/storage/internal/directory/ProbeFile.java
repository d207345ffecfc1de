package dev.cairn.storage.internal.directory;

import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.LocalStorage;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.FileNames;
import dev.cairn.storage.internal.store.Probe;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A probe in a directory. If that does not exist yet, it lies in the nearest one above. */
final class ProbeFile implements Probe {
    private static final Pattern READ_ONLY = Pattern.compile("(?i)read.only|permission denied|not permitted");

    private final Storage storage;
    private final Path directory;
    private final Consumer<Path> remover;
    /** Its first name and its published one, if it may exist. */
    private List<Path> names = List.of();

    private UUID id = new UUID(0, 0);
    private boolean written;
    private boolean readOnly;

    ProbeFile(Storage storage, Path directory, Consumer<Path> remover) {
        this.storage = storage;
        this.directory = directory.toAbsolutePath();

        this.remover = remover;
    }

    @Override
    public Encoder publish(UUID newId) {
        id = newId;
        Path folder = MissingDirectory.nearestExisting(storage, directory, id, remover);
        names = List.of(folder.resolve(FileNames.probe(id, "-new")), folder.resolve(FileNames.probe(id, "")));
        try (OpenFile file = OpenFile.create(storage, names.get(0))) {
            file.write(Header.draft(id), 0);
        } catch (StorageException e) {
            readOnly = e.getCause() instanceof AccessDeniedException
                    || (e.getCause() instanceof IOException cause
                            && READ_ONLY.matcher(Io.reason(cause)).find())
                    || LocalStorage.isReadOnly(folder);
            throw e;
        }
        written = true;
        new Publication(storage, names.get(0), names.get(1), id).run();
        return new Encoder()
                .number(directory.getNameCount() - folder.getNameCount())
                .text(id.toString());
    }

    @Override
    public boolean wasWritten() {
        return written;
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    @Override
    public boolean isVisible(Decoder published) {
        // The path itself is each rank's own, and may have been relative.
        Path own = directory;
        for (int up = published.integer(); up > 0; up--) {
            own = Objects.requireNonNullElse(own.getParent(), own);
        }
        id = UUID.fromString(published.text());
        return exists(own.resolve(FileNames.probe(id, "")));
    }

    @Override
    public boolean isGone() {
        return !exists(names.get(1));
    }

    private boolean exists(Path path) {
        try (OpenFile file = Publication.openWithId(storage, path, id)) {
            return file != null;
        }
    }

    @Override
    public void discard() {
        if (!readOnly) {
            names.forEach(remover);
        }
    }
}
