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
import org.jspecify.annotations.Nullable;

/** A probe in a directory. If that does not exist yet, it lies in the nearest one above. */
final class ProbeFile implements Probe {
    private static final Pattern READ_ONLY = Pattern.compile("(?i)read.only|permission denied|not permitted");

    private final Storage storage;
    private final Path directory;
    private final UUID id;
    private final Consumer<Path> remover;
    private @Nullable Path folder;

    ProbeFile(Storage storage, Path directory, UUID id, Consumer<Path> remover) {
        this.storage = storage;
        this.directory = directory.toAbsolutePath();
        this.id = id;
        this.remover = remover;
    }

    private Path path(String suffix) {
        return Objects.requireNonNull(folder).resolve(FileNames.probe(id, suffix));
    }

    @Override
    public Encoder write() {
        folder = MissingDirectory.nearestExisting(storage, directory, id, remover);
        try (OpenFile file = OpenFile.create(storage, path("-new"))) {
            file.write(Header.draft(id), 0);
        }
        return new Encoder().number(directory.getNameCount() - folder.getNameCount());
    }

    @Override
    public boolean isReadOnly(StorageException failure) {
        return folder != null
                && (failure.getCause() instanceof AccessDeniedException
                        || (failure.getCause() instanceof IOException cause
                                && READ_ONLY.matcher(Io.reason(cause)).find())
                        || LocalStorage.isReadOnly(folder));
    }

    @Override
    public void publish() {
        new Publication(storage, path("-new"), path(""), id).run();
    }

    @Override
    public boolean isVisible(Decoder written) {
        // The path itself is each rank's own, and may have been relative.
        Path own = directory;
        for (int up = written.integer(); up > 0; up--) {
            own = Objects.requireNonNullElse(own.getParent(), own);
        }
        try (OpenFile file = Publication.openWithId(storage, own.resolve(FileNames.probe(id, "")), id)) {
            return file != null;
        }
    }

    @Override
    public void discard() {
        if (folder != null) {
            List.of(path("-new"), path("")).forEach(remover);
        }
    }
}
