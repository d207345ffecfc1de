package dev.cairn.session.internal.commit;

import dev.cairn.api.Phase;
import dev.cairn.api.StorageException;
import dev.cairn.session.internal.exchange.Peers;
import dev.cairn.storage.internal.directory.Attempt;
import dev.cairn.storage.internal.format.Section;
import dev.cairn.storage.internal.io.OpenFile;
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
final class Spool {
    private static final int MAX_MEMORY_BYTES = 8 << 20;

    private final Attempt attempt;
    private final Peers peers;
    private final Consumer<Path> remover;
    private final Map<Integer, ByteBuffer> inMemory = new HashMap<>();
    private final Map<Integer, Section> inFile = new HashMap<>();
    private @Nullable OpenFile file;
    private boolean created;
    private long memoryBytes;
    private long fileBytes;

    Spool(Attempt attempt, Peers peers, Consumer<Path> remover) {
        this.attempt = attempt;
        this.peers = peers;
        this.remover = remover;
    }

    void put(int fragment, ByteBuffer cells) {
        if (memoryBytes + cells.remaining() <= MAX_MEMORY_BYTES) {
            memoryBytes += cells.remaining();
            inMemory.put(
                    fragment, ByteBuffer.allocate(cells.remaining()).put(cells).flip());
            return;
        }
        Section section = Section.of(fileBytes, cells);
        Phase outer = peers.meter().enter(Phase.WRITE);
        file().write(cells, fileBytes);
        peers.meter().enter(outer);
        inFile.put(fragment, section);
        fileBytes = section.end();
    }

    /** Moves a fragment into a buffer of its size. */
    void take(int fragment, ByteBuffer into) {
        ByteBuffer kept = inMemory.remove(fragment);
        if (kept != null) {
            into.put(kept);
            return;
        }
        Section section = Objects.requireNonNull(inFile.remove(fragment));
        Phase outer = peers.meter().enter(Phase.WRITE);
        boolean whole = file().read(into, section.address());
        peers.meter().enter(outer);
        if (!whole || Section.checksum(into) != section.checksum()) {
            throw new StorageException(file().path()
                    + " does not give back what was written to it. Check the file system, then try again");
        }
    }

    private OpenFile file() {
        if (file == null) {
            created = true;
            file = OpenFile.create(attempt.storage(), attempt.scratch(peers.rank()));
        }
        return file;
    }

    void discard() {
        if (file != null) {
            file.abandon();
        }
        if (created) {
            remover.accept(attempt.scratch(peers.rank()));
        }
    }
}
