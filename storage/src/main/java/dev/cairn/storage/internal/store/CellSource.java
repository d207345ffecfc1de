package dev.cairn.storage.internal.store;

import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.io.LocalStorage;
import dev.cairn.storage.internal.io.ObjectPath;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rank's view of the arrays and pieces of a checkpoint, or of any other file. It gives decoded cells, chunk by chunk. */
public interface CellSource extends AutoCloseable {
    /**
     * A chunk to read.
     *
     * @param locator from {@link #locate}; it means something only to the source
     * @param ticket the caller's own number for it; negative if it is only to be checked, and its cells are not needed
     */
    record Read(int array, long chunk, long[] locator, int ticket) {}

    /** A chunk that has passed its checks, at a byte of a slab. The mask of a sparse array has a bit for each stored cell. */
    record Decoded(
            Read read, Slab slab, int offset, @Nullable ByteBuffer mask) {}

    /** Where the bytes are, as far as is known. */
    enum Medium {
        /** A read takes no longer than a copy, unless a layer slows it. */
        MEMORY,
        FILE_SYSTEM,
        /** Each read waits long before its first byte. */
        BUCKET;

        public static Medium of(Path file) {
            return file instanceof ObjectPath ? BUCKET : LocalStorage.isInMemory(file) ? MEMORY : FILE_SYSTEM;
        }
    }

    interface ChunkTest {
        boolean passes(int array, long chunk);
    }

    /** Chunks that are read into memory together. */
    interface Run {
        /** What it counts for in a load's progress. */
        long bytes();

        /**
         * Hands the chunks on a few at a time. Their slabs last until {@code sink} returns.
         *
         * @param storage runs the step that waits for the storage
         */
        void read(SlabPool pool, Consumer<Runnable> storage, Consumer<List<Decoded>> sink);
    }

    /** Where the chunks lie in storage that gives long ranges faster than short ones. */
    interface Addresses {
        /** No chunk lies beyond this. */
        long size();

        long start(long[] locator);

        long length(long[] locator);
    }

    /** The number of the array at a path, or -1. */
    int numberOf(String path);

    ChunkGrid grid(int array);

    /** The paths of the groups that objects were stored in. */
    Set<String> groupPaths();

    StoredGroup group(String path);

    /** The number of ranks that wrote it; 0 if it was never a checkpoint. */
    int writers();

    /** The writers whose tables a rank reads. On the ranks that wrote the file, that is itself. */
    default int[] shardsOf(int rank, int ranks) {
        int first = (int) Strided.ceilDiv((long) rank * writers(), ranks);
        int[] shards = new int[(int) Strided.ceilDiv((rank + 1L) * writers(), ranks) - first];
        Arrays.setAll(shards, number -> first + number);
        return shards;
    }

    default int readerOf(int shard, int ranks) {
        return (int) ((long) shard * ranks / writers());
    }

    /** The pieces that one rank wrote, in its order. Each is decoded as the stream gets to it. */
    Stream<PieceRecord> pieces(int shard);

    /** The rank that can locate a chunk. It never falls from one chunk to the next. */
    int indexRankOf(int array, long chunk);

    /** Cheapest on its index rank. Null for a chunk of a sparse array that was never written. */
    long @Nullable [] locate(int array, long chunk);

    /** Gives each chunk of which this is the index rank and that passes, in order, with a rank that could check it cheaply. */
    void forEachOwnChunk(ChunkTest test, ObjIntConsumer<Read> visitor);

    /** Puts chunks in the cheapest order, and groups them into runs of at most so many bytes, or of one chunk.
     *
     * @param inFlight whether the caller keeps the storage busy by itself, and needs no read-ahead of the system's
     */
    List<Run> runs(List<Read> reads, int bytes, boolean inFlight);

    /** Whether threads may work on several runs at once. */
    boolean allowsThreads();

    Medium medium();

    /** Null if the source cannot tell. */
    @Nullable
    Addresses addresses();

    /** Checks this rank's share of all but the chunks. */
    void verifyMetadata();

    /** The slips that this rank has so far found in the way that the source is read. */
    default List<Finding> findings() {
        return List.of();
    }

    /** Names the file in an error. */
    @Override
    String toString();

    @Override
    void close();
}
