package dev.cairn.storage.internal.directory;

import dev.cairn.api.Phase;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.format.Section;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.CheckpointWriter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the fragments of lazy pieces whose chunks cannot be finished while the piece's array is valid: in memory at
 * first, and then in a hidden file of this rank's own, so that memory stays bounded for any shape and order of pieces.
 */
public final class FileSpool implements CheckpointWriter.Spool {
    private static final int MAX_MEMORY_BYTES = 8 << 20;

    private final Storage storage;
    private final Path path;
    private final Consumer<Phase> phases;
    private final Consumer<Path> remover;
    private final Map<Integer, ByteBuffer> inMemory = new HashMap<>();
    private final Map<Integer, Section> inFile = new HashMap<>();
    private @Nullable OpenFile file;
    private boolean created;
    private long memoryBytes;
    private long fileBytes;

    public FileSpool(Storage storage, Path path, Consumer<Phase> phases, Consumer<Path> remover) {
        this.storage = storage;
        this.path = path;
        this.phases = phases;
        this.remover = remover;
    }

    @Override
    public void put(int fragment, ByteBuffer cells) {
        if (memoryBytes + cells.remaining() <= MAX_MEMORY_BYTES) {
            memoryBytes += cells.remaining();
            inMemory.put(
                    fragment, ByteBuffer.allocate(cells.remaining()).put(cells).flip());
            return;
        }
        Section section = Section.of(fileBytes, cells);
        phases.accept(Phase.WRITE);
        file().write(cells, fileBytes);
        phases.accept(Phase.PACK);
        inFile.put(fragment, section);
        fileBytes = section.end();
    }

    @Override
    public void take(int fragment, ByteBuffer into) {
        ByteBuffer kept = inMemory.remove(fragment);
        if (kept != null) {
            into.put(kept);
            return;
        }
        Section section = Objects.requireNonNull(inFile.remove(fragment));
        phases.accept(Phase.WRITE);
        boolean whole = file().read(into, section.address());
        phases.accept(Phase.PACK);
        if (!whole || Section.checksum(into) != section.checksum()) {
            throw new StorageException(
                    path + " does not give back what was written to it. Check the file system, then try again");
        }
    }

    private OpenFile file() {
        if (file == null) {
            created = true;
            file = OpenFile.create(storage, path);
        }
        return file;
    }

    public void discard() {
        if (file != null) {
            file.abandon();
        }
        if (created) {
            remover.accept(path);
        }
    }
}
