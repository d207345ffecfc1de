package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.hdf5.ChunkTree;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The arrays of a checkpoint that is being written, and the form of their HDF5 chunk indexes.
 *
 * @param maxRun for each array, a bound on the chunks in one shard, the same on all ranks
 */
public record Indexes(List<StoredArray> arrays, IntToLongFunction maxRun) {
    /** Null for an array that needs no index. */
    @Nullable
    ChunkTree treeOf(int array) {
        StoredArray stored = arrays.get(array);
        if (stored.isContiguous()) {
            return null;
        }
        ArrayDescription description = stored.description();
        return new ChunkTree(
                description.shape(), stored.chunk(), description.traits().type().bytes(), maxRun.applyAsLong(array));
    }
}
