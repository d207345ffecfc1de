package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** A checksummed run of bytes in the file. */
public record Section(long address, int length, int checksum) {
    static final Section NONE = new Section(0, 0, 0);

    public static Section of(long address, ByteBuffer bytes) {
        return new Section(address, bytes.remaining(), checksum(bytes));
    }

    /** The CRC32C of the remaining bytes. */
    public static int checksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate());
        return (int) crc.getValue();
    }

    public long end() {
        return Math.addExact(address, length);
    }

    void encode(Encoder out) {
        out.number(address).number(length).number(Integer.toUnsignedLong(checksum));
    }

    static Section decode(Decoder in) {
        return new Section(in.number(), in.integer(), (int) in.number());
    }
}
