package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import org.jspecify.annotations.Nullable;

/** One chunk of a checkpoint. Keys sort as the chunk tables do. */
public record ChunkKey(int array, long chunk) implements Comparable<ChunkKey> {
    @Override
    public int compareTo(ChunkKey other) {
        return array != other.array ? Integer.compare(array, other.array) : Long.compare(chunk, other.chunk);
    }

    public Encoder encode(Encoder out) {
        return out.number(array).number(chunk);
    }

    public static ChunkKey decode(Decoder in) {
        return new ChunkKey(in.integer(), in.number());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ChunkKey that && array == that.array && chunk == that.chunk;
    }

    @Override
    public int hashCode() {
        // A record's own hash would put the same chunks of neighbouring arrays on top of each other.
        return Long.hashCode(chunk) + array * 0x9e3779b1;
    }
}
