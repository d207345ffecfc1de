package dev.cairn.storage.internal.format;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Supplier;

/** Reads a checkpoint's own tables. No byte is interpreted before its checksum has passed. */
public final class CheckpointFile implements AutoCloseable {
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
        } catch (RuntimeException e) {
            file.abandon();
            throw e;
        }
    }

    /** The ancestors of a checkpoint, if its summary is sound, whatever else is damaged. */
    public static Optional<List<Identity>> ancestorsOfDamaged(Storage storage, Path path) {
        try (OpenFile file = OpenFile.toRead(storage, path)) {
            Header header = Header.readUnchecked(file);
            Section summary = header.summary();
            return summary.length() > 0 && summary.length() <= file.size()
                    ? Optional.of(new CheckpointFile(file, header).summary().ancestors())
                    : Optional.empty();
        } catch (DamagedCheckpointException e) {
            return Optional.empty();
        }
    }

    /** The parent's sequence, if the header is sound and has it, whatever else is damaged. */
    public static OptionalLong parentOfDamaged(Storage storage, Path path) {
        try (OpenFile file = OpenFile.toRead(storage, path)) {
            long parent = Header.read(file).parent();
            return parent == 0 ? OptionalLong.empty() : OptionalLong.of(parent);
        } catch (DamagedCheckpointException e) {
            return OptionalLong.empty();
        }
    }

    /** Whether a file begins as a checkpoint, sound or not. */
    public static boolean hasMagic(Storage storage, Path path) {
        try (OpenFile file = OpenFile.toRead(storage, path)) {
            return Header.hasMagic(file);
        }
    }

    public Path path() {
        return file.path();
    }

    public UUID id() {
        return header.id();
    }

    public int version() {
        return header.version();
    }

    public Summary summary() {
        return Summary.decode(new Decoder(read(header.summary(), "its summary")));
    }

    /** The bytes for {@link Catalog#decode}. */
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
    public void verifyStructures() {
        read(header.structures(), "its HDF5 metadata");
    }

    public void verifyIndex(Shard shard) {
        read(shard.index(), "an HDF5 chunk index");
    }

    /** Reads stored chunks, which the caller must {@link #check}. */
    public void readChunks(ByteBuffer into, long address) {
        if (!file.read(into, address)) {
            throw damage(path(), "it is cut short, before byte " + (address + into.remaining()));
        }
    }

    public void check(ChunkRecord chunk, ByteBuffer bytes, Supplier<String> what) {
        check(path(), what, chunk.checksum(), bytes);
    }

    private ByteBuffer read(Section section, String what) {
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
