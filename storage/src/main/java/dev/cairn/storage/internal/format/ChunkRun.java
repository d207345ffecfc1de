package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.storage.internal.hdf5.ChunkTree;

/**
 * The chunks of one array in one shard.
 *
 * @param address where their part of the index is; for a contiguous array, where its cells are
 */
record ChunkRun(int array, long firstChunk, long lastChunk, int count, long address) {
    ChunkRun movedBy(long distance) {
        return new ChunkRun(array, firstChunk, lastChunk, count, Math.addExact(address, distance));
    }

    ChunkTree.Part part() {
        return new ChunkTree.Part(firstChunk, count, address);
    }

    static void encode(Encoder out, ChunkRun run) {
        out.number(run.array)
                .number(run.firstChunk)
                .number(run.lastChunk)
                .number(run.count)
                .number(run.address);
    }

    static ChunkRun decode(Decoder in) {
        return new ChunkRun(in.integer(), in.number(), in.number(), in.integer(), in.number());
    }
}
