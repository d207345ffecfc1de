package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;

/** Where a chunk is stored. The length and the checksum include the mask of a sparse array's chunk. */
public record ChunkRecord(int array, long chunk, long address, int length, int checksum) {

    public void encode(Encoder out) {
        out.number(array).number(chunk).number(address).number(length).number(Integer.toUnsignedLong(checksum));
    }

    public static ChunkRecord decode(Decoder in) {
        return new ChunkRecord(in.integer(), in.number(), in.number(), in.integer(), (int) in.number());
    }
}
