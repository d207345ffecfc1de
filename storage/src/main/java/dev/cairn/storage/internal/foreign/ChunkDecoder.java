package dev.cairn.storage.internal.foreign;

import dev.cairn.api.Compression;
import dev.cairn.storage.internal.codec.ChunkCodec;
import dev.cairn.storage.internal.codec.Fletcher32;
import dev.cairn.storage.internal.codec.Lzf;
import dev.cairn.storage.internal.codec.Shuffle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads stored chunks and undoes their filters. It keeps the last one, in one of two buffers that it reuses. */
final class ChunkDecoder {
    private record Key(ChunkIndex.Chunk chunk, List<Filters.Filter> steps, int width, long bytes) {}

    private final AddressSpace source;
    private ByteBuffer current = ByteBuffer.allocate(0);
    private ByteBuffer spare = ByteBuffer.allocate(0);
    private @Nullable Key held;

    ChunkDecoder(AddressSpace source) {
        this.source = source;
    }

    /** The elements of a chunk as they are stored, valid until the next call. */
    ByteBuffer decode(StoredDataset dataset, ChunkIndex.Chunk chunk, long[] cell) {
        List<Filters.Filter> steps = dataset.filters().steps();
        Key key = new Key(chunk, steps, dataset.number().width() * Math.max(1, dataset.folded()), dataset.chunkBytes());
        if (key.equals(held)) {
            return current;
        }
        held = null;
        // Each filter may have grown the bytes a little, and so may a writer's own codec.
        int room = (int) key.bytes();
        for (int i = 0; i < steps.size(); i++) {
            room = ChunkCodec.bound(room);
        }
        source.checkRange(chunk.address(), chunk.bytes());
        check(chunk.bytes() <= 2L * room + 1024, cell, "is far larger than its elements");
        reserve(Math.max(room, (int) chunk.bytes()));
        current.clear().limit((int) chunk.bytes());
        source.read(chunk.address(), current);
        for (int i = steps.size() - 1; i >= 0; i--) {
            if ((chunk.mask() & (1 << i)) == 0) {
                undo(steps.get(i), key.width(), room, cell);
            }
        }
        check(current.limit() == key.bytes(), cell, "has the wrong size");
        held = key;
        return current;
    }

    private void undo(Filters.Filter filter, int width, int room, long[] cell) {
        int length = current.limit();
        if (filter == Filters.Filter.FLETCHER32) {
            check(Fletcher32.holds(current), cell, "fails its Fletcher32 checksum");
            current.limit(length - Fletcher32.BYTES);
            return;
        }
        spare.clear().limit(filter == Filters.Filter.SHUFFLE ? length : room);
        if (filter == Filters.Filter.SHUFFLE) {
            int odd = length % width;
            Shuffle.undo(current, spare, length / width, width);
            spare.put(length - odd, current, length - odd, odd);
        } else {
            int expanded = switch (filter) {
                case LZF -> Lzf.decompress(current, spare);
                case ZSTD -> ChunkCodec.decompress(Compression.Codec.ZSTD, current, spare);
                default -> ChunkCodec.decompress(Compression.Codec.DEFLATE, current, spare);
            };
            check(expanded >= 0, cell, "does not decompress");
            spare.limit(expanded);
        }
        ByteBuffer done = spare;
        spare = current;
        current = done;
    }

    static void check(boolean sound, long[] cell, String finding) {
        if (!sound) {
            throw Refusal.damaged("the chunk " + Arrays.toString(cell) + " " + finding);
        }
    }

    private void reserve(int bytes) {
        if (spare.capacity() >= bytes) {
            return;
        }
        release(); // So that the old buffers can make room for the new.
        try {
            current = ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
            spare = ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
        } catch (OutOfMemoryError e) {
            release();
            throw Refusal.limit(
                    "there is no memory for two buffers of " + bytes + " bytes to decode a chunk in;"
                            + " raise -XX:MaxDirectMemorySize, or choose smaller chunks with h5repack -l PATH:CHUNK=AxB IN OUT");
        }
    }

    void release() {
        held = null;
        current = ByteBuffer.allocate(0);
        spare = current;
    }
}
