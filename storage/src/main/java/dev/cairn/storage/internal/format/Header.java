package dev.cairn.storage.internal.format;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.storage.internal.hdf5.Superblock;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.StoredSize;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The start of the file, after the HDF5 superblock. Its size, magic, version and checksum stay where they are in every
 * format version, so that a newer file is never taken for a damaged one.
 *
 * @param structures the HDF5 groups, datasets and attributes, and the top levels of the chunk indexes
 * @param parent the sequence of the parent, or 0. The summary has it too, but is lost when the file is cut short. In a part, its number
 * @param top all zeros, but in the top file of a checkpoint in parts
 */
public record Header(
        int version,
        UUID id,
        long fileLength,
        Section summary,
        Section catalog,
        Section structures,
        long parent,
        Top top) {
    /**
     * What a top file adds.
     *
     * @param list the {@link PartList}
     * @param viewChecksum of the bytes between that list and the structures, which are the large mappings
     */
    public record Top(Section list, StoredSize parts, int viewChecksum) {
        static final Top NONE = new Top(Section.NONE, StoredSize.NONE, 0);
    }

    /** The newest format, which is that of a checkpoint in parts. */
    public static final int VERSION = 4;

    /** It adds tables, tensors, complex numbers and the root as a group. */
    static final int TABLES_VERSION = 3;

    static final int COMPRESSED_VERSION = 2;

    static final int PLAIN_VERSION = 1;

    /** The bytes before the first chunk. */
    public static final int END = 192;

    static final int START = 64;
    private static final long MAGIC = ByteBuffer.wrap("CAIRN\r\n\032".getBytes(StandardCharsets.US_ASCII))
            .order(ByteOrder.LITTLE_ENDIAN)
            .getLong();
    private static final int VERSION_AT = START + 8;
    private static final int CHECKSUM_AT = START + 12;
    private static final int ID_AT = START + 16;
    private static final int FIELDS_AT = ID_AT + 16;

    /** The start of a file that is still being written: its id, and nothing that a reader would accept. */
    public static ByteBuffer draft(UUID id) {
        return ByteBuffer.allocate(END)
                .putLong(ID_AT, id.getMostSignificantBits())
                .putLong(ID_AT + 8, id.getLeastSignificantBits())
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Whether a file, finished or not, has this id. */
    public static boolean hasId(OpenFile file, UUID id) {
        ByteBuffer bytes = ByteBuffer.allocate(END);
        return file.read(bytes, 0) && id.equals(idIn(bytes));
    }

    public static UUID idIn(ByteBuffer bytes) {
        ByteBuffer bigEndian = bytes.duplicate();
        return new UUID(bigEndian.getLong(ID_AT), bigEndian.getLong(ID_AT + 8));
    }

    ByteBuffer encode(long rootAddress) {
        ByteBuffer bytes = draft(id).put(Superblock.encode(rootAddress, fileLength));
        bytes.putLong(START, MAGIC)
                .putInt(VERSION_AT, version)
                .position(FIELDS_AT)
                .putLong(fileLength);
        for (Section section : List.of(summary, catalog, structures)) {
            put(section, bytes);
        }
        put(top.list, bytes.putLong(parent));
        bytes.putLong(top.parts.bytes()).putInt(top.parts.parts()).putInt(top.viewChecksum);
        return bytes.putInt(CHECKSUM_AT, Section.checksum(bytes.clear()));
    }

    private static void put(Section section, ByteBuffer bytes) {
        bytes.putLong(section.address()).putInt(section.length()).putInt(section.checksum());
    }

    boolean isTop() {
        return version == VERSION && !isPart();
    }

    boolean isPart() {
        return version == VERSION && summary.length() == 0;
    }

    /** Whether a file is known to be some other checkpoint than the top file with this id. */
    public static boolean isSoundButNotTopOf(OpenFile file, UUID id) {
        try {
            Header header = read(file);
            return !header.isTop() || !header.id.equals(id);
        } catch (DamagedCheckpointException | FormatTooNewException e) {
            return false;
        }
    }

    /** The id of a top file, and null for any other file. */
    public static @Nullable UUID idOfTop(OpenFile file) {
        Header header = readUnchecked(file);
        return header.isTop() && hasMagic(file) ? header.id : null;
    }

    static boolean hasMagic(OpenFile file) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return file.read(bytes, START) && bytes.getLong(0) == MAGIC;
    }

    static Header read(OpenFile file) {
        ByteBuffer bytes = ByteBuffer.allocate(END).order(ByteOrder.LITTLE_ENDIAN);
        if (!file.read(bytes, 0) || bytes.getLong(START) != MAGIC) {
            throw CheckpointFile.damage(file.path(), "it does not begin as a Cairn checkpoint does");
        }
        int stored = bytes.getInt(CHECKSUM_AT);
        CheckpointFile.check(file.path(), () -> "its header", stored, bytes.putInt(CHECKSUM_AT, 0));
        int version = bytes.getInt(VERSION_AT);
        if (version < PLAIN_VERSION || version > VERSION) {
            throw new FormatTooNewException(file.path() + " has format version " + Integer.toUnsignedString(version)
                    + ", and this release of Cairn reads up to version " + VERSION + ". Use a newer release");
        }
        return decode(bytes);
    }

    /** The fields of a header that may be damaged. Only a section that passes its own checksum can be trusted. */
    static Header readUnchecked(OpenFile file) {
        ByteBuffer bytes = ByteBuffer.allocate(END).order(ByteOrder.LITTLE_ENDIAN);
        file.read(bytes, 0);
        return decode(bytes);
    }

    static Header decode(ByteBuffer bytes) {
        bytes.position(FIELDS_AT);
        return new Header(
                bytes.getInt(VERSION_AT),
                idIn(bytes),
                bytes.getLong(),
                section(bytes),
                section(bytes),
                section(bytes),
                bytes.getLong(),
                new Top(section(bytes), new StoredSize(bytes.getLong(), bytes.getInt()), bytes.getInt()));
    }

    private static Section section(ByteBuffer bytes) {
        return new Section(bytes.getLong(), bytes.getInt(), bytes.getInt());
    }
}
