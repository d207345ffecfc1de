package dev.cairn.storage.internal.format;

import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.Limits;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.storage.internal.io.OpenFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * One part, as its checkpoint knows it. The address of a chunk has the number of its part above its offset in that.
 *
 * @param checksum of its header, which covers all its metadata and so tells it from any other file
 */
public record Part(int number, long length, int checksum) {
    private static final int OFFSET_BITS = Long.numberOfTrailingZeros(Limits.PART_BYTES);

    public static long startOf(int number) {
        return (long) number << OFFSET_BITS;
    }

    public static int numberAt(long address) {
        return (int) (address >>> OFFSET_BITS);
    }

    static long offsetAt(long address) {
        return address & (Limits.PART_BYTES - 1);
    }

    /** Throws {@link DamagedCheckpointException} unless a file is this part, at its full length. */
    public Header check(OpenFile file) {
        ByteBuffer start = ByteBuffer.allocate(Header.END).order(ByteOrder.LITTLE_ENDIAN);
        long size = file.size();
        if (file.read(start, 0) && Section.checksum(start) != checksum) {
            throw CheckpointFile.damage(
                    file.path(), "it does not begin as this part did, so it may be a part of another checkpoint");
        }
        if (size < length) {
            throw CheckpointFile.cutShort(file.path(), size, length);
        }
        return Header.decode(start);
    }

    public static void encode(Encoder out, Part part) {
        out.number(part.number).number(part.length).number(Integer.toUnsignedLong(part.checksum));
    }

    public static Part decode(Decoder in) {
        return new Part(in.integer(), in.number(), (int) in.number());
    }
}
