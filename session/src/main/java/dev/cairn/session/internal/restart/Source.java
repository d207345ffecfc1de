package dev.cairn.session.internal.restart;

import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.storage.internal.format.ChunkRecord;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rank's hold on a file that is being read: a checkpoint through Cairn's own tables, or any file through HDF5's. */
interface Source extends AutoCloseable {
    /** The number of the array at a path, or -1. */
    int numberOf(String path);

    ChunkGrid grid(int array);

    /** The paths of the groups that objects were stored in. */
    Set<String> groupPaths();

    StoredGroup group(String path);

    /** Whether as many ranks wrote it as read it. */
    boolean hasSameRanks();

    /** The writers whose pieces this rank reads. On the ranks that wrote the file, that is itself. */
    int[] ownShards();

    /** The pieces that one rank wrote, in its order. */
    List<PieceRecord> pieces(int shard);

    /** The rank that knows where a chunk is. It never falls from one chunk to the next. */
    int directoryOf(ChunkKey key);

    /** On its directory; null for a chunk of a sparse array that was never written. */
    @Nullable
    ChunkRecord find(ChunkKey key);

    /** All chunks of which this rank is the directory, in order. */
    Stream<ChunkRecord> ownChunks();

    /** Reads chunks that follow each other, to the start of a slab. */
    void read(List<ChunkRecord> run, Slab into);

    /** Checks a chunk that has been read, unless reading it has done all that can be done. */
    default void check(ChunkRecord chunk, ByteBuffer stored) {}

    /** Checks this rank's share of all but the chunks. */
    void verifyMetadata();

    Path path();

    /** Names the file in an error. */
    @Override
    String toString();

    @Override
    void close();
}
