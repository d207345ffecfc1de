package dev.cairn.storage.internal.store;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Slab;
import java.util.zip.CRC32C;

/** A chunk's bytes in an extent or a file: its cells, perhaps compressed, and then the mask of a sparse array. */
public record ChunkRecord(int array, long chunk, long offset, int length, int checksum) {
    public static ChunkRecord in(Slab extent, int array, long chunk, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(extent.slice(offset, length));
        return new ChunkRecord(array, chunk, offset, length, (int) crc.getValue());
    }

    /** The order of chunk tables. */
    public static int compare(ChunkRecord one, ChunkRecord other) {
        return one.array != other.array
                ? Integer.compare(one.array, other.array)
                : Long.compare(one.chunk, other.chunk);
    }

    public ChunkRecord movedBy(long distance) {
        return new ChunkRecord(array, chunk, Math.addExact(offset, distance), length, checksum);
    }

    public void encode(Encoder out) {
        out.number(array).number(chunk).number(offset).number(length).number(Integer.toUnsignedLong(checksum));
    }

    public static ChunkRecord decode(Decoder in) {
        return new ChunkRecord(in.integer(), in.number(), in.number(), in.integer(), (int) in.number());
    }
}
