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
import dev.cairn.storage.internal.store.StoredSize;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads a checkpoint's own tables. No byte is interpreted before its checksum has passed. */
public final class CheckpointFile implements StoredCheckpoint {
    private static final int STEP_BYTES = 256 << 10;

    private final Storage storage;
    private final OpenFile file;
    private final Header header;

    /** Read before any cell is, and so before there are other threads. */
    private @Nullable PartFiles parts;

    CheckpointFile(Storage storage, OpenFile file, Header header) {
        this.storage = storage;
        this.file = file;
        this.header = header;
    }

    public static CheckpointFile open(Storage storage, Path path) {
        OpenFile file = OpenFile.toRead(storage, path);
        try {
            Header header = Header.read(file);
            long size = file.size();
            if (size < header.fileLength()) {
                throw cutShort(path, size, header.fileLength());
            }
            if (header.isPart()) {
                throw new DamagedCheckpointException(partAlone(path));
            }
            return new CheckpointFile(storage, file, header);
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
                    ? unlessDamaged(() ->
                            new CheckpointFile(storage, file, header).summary().ancestry())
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
    public StoredSize size() {
        StoredSize ofParts = header.top().parts();
        return new StoredSize(header.fileLength() + ofParts.bytes(), ofParts.parts());
    }

    public boolean isInParts() {
        return header.isTop();
    }

    /** Null unless it is in parts. */
    @Nullable
    PartFiles parts() {
        if (parts == null && isInParts()) {
            parts = new PartFiles(
                    storage,
                    path(),
                    PartList.decode(id(), new Decoder(read(header.top().list(), "its list of parts"))));
        }
        return parts;
    }

    @Override
    public void hold(int ranks) {
        PartFiles all = parts();
        if (all != null) {
            all.hold(ranks);
        }
    }

    /** The file that has the chunk at an address. */
    Path pathAt(long address) {
        return parts == null ? path() : parts.pathAt(address);
    }

    /** The address after that file. */
    long endAt(long address) {
        return parts == null ? header.fileLength() : parts.endAt(address);
    }

    /** Where an address would be if the files with chunks lay end to end. */
    long positionOf(long address) {
        return parts == null ? address : parts.positionOf(address);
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
        return new FileSource(this, parts(), FileCatalog.decode(new Decoder(catalog), version()), rank, ranks);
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
        Section structures = header.structures();
        verify(structures.address(), structures.end(), structures.checksum(), "its HDF5 metadata");
        if (isInParts()) {
            verify(
                    header.top().list().end(),
                    structures.address(),
                    header.top().viewChecksum(),
                    "its view of the parts");
        }
    }

    /** Checks a range of any length. */
    void verify(long start, long end, int expected, String what) {
        CRC32C crc = new CRC32C();
        ByteBuffer step = ByteBuffer.allocate((int) Math.min(STEP_BYTES, lengthOf(start, end, what)));
        for (long at = start; at < end; at += STEP_BYTES) {
            readWhole(file, step.clear().limit((int) Math.min(STEP_BYTES, end - at)), at);
            crc.update(step);
        }
        check(path(), () -> what, expected, (int) crc.getValue());
    }

    private long lengthOf(long start, long end, String what) {
        if (start < 0 || end < start || end > header.fileLength()) {
            throw damage(path(), what + " lies outside the file");
        }
        return end - start;
    }

    /** The caller must {@link #check} what this reads. */
    void readChunks(ByteBuffer into, long address) {
        if (parts == null) {
            readWhole(file, into, address);
        } else {
            parts.read(into, address);
        }
    }

    static void readWhole(OpenFile file, ByteBuffer into, long offset) {
        if (!file.read(into, offset)) {
            throw damage(file.path(), "it is cut short, before byte " + (offset + into.remaining()));
        }
    }

    ByteBuffer read(Section section, String what) {
        ByteBuffer bytes =
                ByteBuffer.allocate((int) lengthOf(section.address(), section.address() + section.length(), what));
        readWhole(file, bytes, section.address());
        check(path(), () -> what, section.checksum(), bytes);
        return bytes;
    }

    static void check(Path path, Supplier<String> what, int expected, ByteBuffer bytes) {
        check(path, what, expected, Section.checksum(bytes));
    }

    private static void check(Path path, Supplier<String> what, int expected, int actual) {
        if (actual != expected) {
            throw damage(path, String.format("%s has the checksum %08x, not %08x", what.get(), actual, expected));
        }
    }

    static DamagedCheckpointException cutShort(Path path, long size, long length) {
        return damage(path, "it is cut short, at " + size + " of " + length + " bytes");
    }

    public static String partAlone(Path path) {
        return path
                + " is one part of a checkpoint, and has only some of its cells. Use the top file, which lies beside the folder of the parts";
    }

    public static DamagedCheckpointException damage(Path path, String what) {
        return new DamagedCheckpointException(
                path + " is damaged, or was changed after its commit: " + what
                        + ". Use an earlier checkpoint or another copy; if it was edited on purpose, use Session.importFrom or Cairn.openUnchecked");
    }

    @Override
    public void close() {
        if (parts != null) {
            parts.close();
        }
        file.abandon();
    }
}
