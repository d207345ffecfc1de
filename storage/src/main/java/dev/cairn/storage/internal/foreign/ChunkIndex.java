package dev.cairn.storage.internal.foreign;

import org.jspecify.annotations.Nullable;

/** Finds stored chunks one at a time, so that no index is ever held whole. */
interface ChunkIndex {
    /** The mask of a chunk that skipped every filter. */
    int UNFILTERED = -1;

    /** Bit {@code i} of the mask says that the chunk skipped filter {@code i}. */
    record Chunk(long address, long bytes, int mask) {}

    /** The chunk at these coordinates in the grid of chunks, or null if it was never written. */
    @Nullable
    Chunk find(long[] cell);

    /** Parses an entry of one of the newer indexes: an address, and for a filtered dataset a size and a mask. */
    static @Nullable Chunk entry(@Nullable Cursor in, long chunkBytes) {
        long address = in == null ? Cursor.UNDEFINED : in.address();
        if (in == null || address == Cursor.UNDEFINED) {
            return null;
        }
        return in.remaining() == 0
                ? new Chunk(address, chunkBytes, UNFILTERED)
                : new Chunk(address, in.count(in.remaining() - 4), (int) in.u32());
    }
}
