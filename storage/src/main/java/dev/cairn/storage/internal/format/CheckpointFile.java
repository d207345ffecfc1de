package dev.cairn.storage.internal.format;

import dev.cairn.api.CheckpointNames;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.catalog.Ancestry;
import dev.cairn.storage.internal.catalog.PieceCodec;
import dev.cairn.storage.internal.catalog.Summary;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.Store;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a checkpoint's own tables. No byte is interpreted before its checksum has passed. */
public final class CheckpointFile implements StoredCheckpoint {
    private final OpenFile file;
    private final Header header;

    private CheckpointFile(OpenFile file, Header header) {
        this.file = file;
        this.header = header;
    }

    public static CheckpointFile open(Storage storage, Path path) {
        OpenFile file = OpenFile.toRead(storage, path);
        try {
            Header header = Header.read(file);
            long size = file.size();
            if (size < header.fileLength()) {
                throw damage(path, "it is cut short, at " + size + " of " + header.fileLength() + " bytes");
            }
            return new CheckpointFile(file, header);
        } catch (RuntimeException | Error e) {
            file.abandon();
            throw e;
        }
    }

    /** The summary, and the header, each count if they are sound, whatever else is damaged. */
    public static Store.Remains remainsOf(Storage storage, Path path) {
        try (OpenFile file = OpenFile.toRead(storage, path)) {
            Header header = Header.readUnchecked(file);
            int length = header.summary().length();
            Ancestry ancestors = length > 0 && length <= file.size()
                    ? unlessDamaged(
                            () -> new CheckpointFile(file, header).summary().ancestry())
                    : null;
            Long parent =
                    ancestors == null ? unlessDamaged(() -> Header.read(file).parent()) : null;
            return new Store.Remains(Header.hasMagic(file), header.id(), ancestors, parent == null ? 0 : parent);
        }
    }

    private static <T> @Nullable T unlessDamaged(Supplier<T> read) {
        try {
            return read.get();
        } catch (DamagedCheckpointException e) {
            return null;
        }
    }

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public long size() {
        return header.fileLength();
    }

    @Override
    public UUID id() {
        return header.id();
    }

    public int version() {
        return header.version();
    }

    @Override
    public Summary summary() {
        Summary stored = Summary.decode(read(header.summary(), "its summary"));
        long sequence = CheckpointNames.sequenceOf(path()).orElse(stored.sequence());
        return new Summary(sequence, stored.committedAt(), stored.rankCount(), stored.tags(), stored.ancestry());
    }

    @Override
    public Source source(ByteBuffer catalog, int rank, int ranks) {
        return new FileSource(this, FileCatalog.decode(new Decoder(catalog), version()), rank, ranks);
    }

    @Override
    public ByteBuffer catalog() {
        return read(header.catalog(), "its catalog");
    }

    public ChunkTable chunks(Shard shard) {
        return new ChunkTable(read(shard.chunks(), "a table of chunks"));
    }

    /** The bytes of a run of records for {@link PieceCodec#decode}. */
    public ByteBuffer pieces(Shard shard) {
        return read(shard.pieces(), "a table of pieces");
    }

    /** Checks the structures that only other HDF5 readers use. */
    void verifyStructures() {
        read(header.structures(), "its HDF5 metadata");
    }

    /** The caller must {@link #check} what this reads. */
    void readChunks(ByteBuffer into, long address) {
        if (!file.read(into, address)) {
            throw damage(path(), "it is cut short, before byte " + (address + into.remaining()));
        }
    }

    ByteBuffer read(Section section, String what) {
        if (section.address() < 0
                || section.length() < 0
                || section.length() > header.fileLength() - section.address()) {
            throw damage(path(), what + " lies outside the file");
        }
        ByteBuffer bytes = ByteBuffer.allocate(section.length());
        readChunks(bytes, section.address());
        check(path(), () -> what, section.checksum(), bytes);
        return bytes;
    }

    static void check(Path path, Supplier<String> what, int expected, ByteBuffer bytes) {
        int actual = Section.checksum(bytes);
        if (actual != expected) {
            throw damage(path, String.format("%s has the checksum %08x, not %08x", what.get(), actual, expected));
        }
    }

    public static DamagedCheckpointException damage(Path path, String what) {
        return new DamagedCheckpointException(
                path + " is damaged, or was changed after its commit: " + what
                        + ". Use an earlier checkpoint or another copy; if it was edited on purpose, use Session.importFrom or Cairn.openUnchecked");
    }

    @Override
    public void close() {
        file.abandon();
    }
}
