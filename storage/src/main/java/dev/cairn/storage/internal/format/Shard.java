package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;

/**
 * The metadata that one rank wrote. The chunk tables of all shards, in order, are one table sorted by array and chunk.
 *
 * @param firstArray with {@code firstChunk}, the key of the first row of the chunk table, if it has one
 * @param index this rank's nodes of the HDF5 chunk indexes
 */
public record Shard(Section chunks, int firstArray, long firstChunk, Section index, Section pieces) {
    /** Three for each section, and two for the key. */
    private static final int NUMBERS = 11;

    public void encode(Encoder out) {
        chunks.encode(out);
        out.number(firstArray).number(firstChunk);
        index.encode(out);
        pieces.encode(out);
    }

    /** Reads past one, and tells whether its chunk table has rows. */
    static boolean skip(Decoder in) {
        in.number();
        boolean hasChunks = in.number() > 0;
        for (int read = 2; read < NUMBERS; read++) {
            in.number();
        }
        return hasChunks;
    }

    public static Shard decode(Decoder in) {
        return new Shard(Section.decode(in), in.integer(), in.number(), Section.decode(in), Section.decode(in));
    }
}
