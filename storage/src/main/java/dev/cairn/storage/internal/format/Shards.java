package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Search;
import java.util.AbstractList;
import java.util.Arrays;

/** The shards of a catalog. Every rank has all and needs few, so each is decoded only when it is asked for. */
public final class Shards extends AbstractList<Shard> {
    private final Decoder bytes;
    private final int[] starts;
    private final int[] withChunks;

    /** Reads past a list of shards. */
    Shards(Decoder in) {
        bytes = in;
        starts = new int[in.count()];
        int[] found = new int[starts.length];
        int count = 0;
        for (int shard = 0; shard < starts.length; shard++) {
            starts[shard] = in.position();
            found[count] = shard;
            count += Shard.skip(in) ? 1 : 0;
        }
        withChunks = Arrays.copyOf(found, count);
    }

    @Override
    public Shard get(int shard) {
        return Shard.decode(bytes.from(starts[shard]));
    }

    @Override
    public int size() {
        return starts.length;
    }

    /** The chunks from one key up to another, which are in the table of one shard if they are in any. */
    record Span(int shard, int firstArray, long firstChunk, int endArray, long endChunk) {
        boolean has(int array, long chunk) {
            return ChunkTable.compare(firstArray, firstChunk, array, chunk) <= 0
                    && ChunkTable.compare(array, chunk, endArray, endChunk) < 0;
        }
    }

    Span spanOf(int array, long chunk) {
        int after = Math.max(1, Search.first(withChunks.length, place -> {
            Shard shard = get(withChunks[place]);
            return ChunkTable.compare(shard.firstArray(), shard.firstChunk(), array, chunk) > 0;
        }));
        Shard first = after > 1 ? get(withChunks[after - 1]) : null;
        Shard next = after < withChunks.length ? get(withChunks[after]) : null;
        return new Span(
                withChunks.length == 0 ? 0 : withChunks[after - 1],
                first == null ? 0 : first.firstArray(),
                first == null ? 0 : first.firstChunk(),
                next == null ? Integer.MAX_VALUE : next.firstArray(),
                next == null ? 0 : next.firstChunk());
    }
}
