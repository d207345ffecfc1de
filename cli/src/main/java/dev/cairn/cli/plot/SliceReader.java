package dev.cairn.cli.plot;

import dev.cairn.api.CheckpointReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * Feeds the written cells of a slice to a raster, in bounded memory. Patches are cut along a grid of tiles of whole
 * chunks, and those of one tile are read together, so that small patches do not each read their chunk again.
 */
final class SliceReader {
    /** A file of a few bytes can declare an array that would take years to read. */
    static final long MOST_CELLS = 1L << 34;

    private static final int MOST_PENDING = 1 << 16;

    private record Tile(long column, long row) {}

    private final CheckpointReader reader;
    private final Slice slice;
    private final boolean followsOwners;
    private final long tileWidth;
    private final long tileHeight;
    private final Map<Tile, List<Patch>> pending = new LinkedHashMap<>();
    private int pendingPatches;
    private long count;
    private long done;

    SliceReader(CheckpointReader reader, Slice slice) {
        this.reader = reader;
        this.slice = slice;
        followsOwners =
                reader.isSparse(slice.array()) && slice.forEachOwner(reader, (patch, rank) -> count += patch.cells());
        long[] chunk = reader.chunkShape(slice.array());
        int fast = Math.max(slice.across(), slice.up());
        int slow = Math.min(slice.across(), slice.up());
        long slowChunk = slow == Slice.NONE ? 1 : chunk[slow];
        long room = Math.min(Values.MOST, Math.max(chunk[fast], Values.MOST / slowChunk));
        long fastLength = Math.min(slice.shape()[fast], wholeChunks(room, chunk[fast]));
        long slowLength = wholeChunks(Values.MOST / fastLength, slowChunk);
        tileWidth = fast == slice.across() ? fastLength : slowLength;
        tileHeight = fast == slice.across() ? slowLength : fastLength;
    }

    private static long wholeChunks(long room, long chunk) {
        return room < chunk ? room : room - room % chunk;
    }

    /** The cells that {@link #read} will take. */
    long count() {
        return followsOwners ? count : slice.whole().cells();
    }

    /** Whether the array is sparse, but the file does not say which cells were written. */
    boolean takesUnwrittenForZero() {
        return reader.isSparse(slice.array()) && !followsOwners;
    }

    /** Tells {@code progress} how many cells have been read so far. */
    void read(Raster raster, LongConsumer progress) {
        Runnable flush = () -> flush(raster, progress);
        if (followsOwners) {
            slice.forEachOwner(reader, (patch, rank) -> add(patch, flush));
        } else {
            add(slice.whole(), flush);
        }
        flush.run();
    }

    private void add(Patch patch, Runnable flush) {
        for (long bottom = patch.bottom(), top; bottom < patch.top(); bottom = top) {
            long y = slice.first(slice.up()) + bottom;
            top = bottom + Math.min(patch.top() - bottom, tileHeight - y % tileHeight);
            for (long left = patch.left(), right; left < patch.right(); left = right) {
                long x = slice.first(slice.across()) + left;
                right = left + Math.min(patch.right() - left, tileWidth - x % tileWidth);
                pending.computeIfAbsent(new Tile(x / tileWidth, y / tileHeight), tile -> new ArrayList<>())
                        .add(new Patch(left, right, bottom, top));
                if (++pendingPatches == MOST_PENDING) {
                    flush.run();
                }
            }
        }
    }

    private void flush(Raster raster, LongConsumer progress) {
        for (List<Patch> patches : pending.values()) {
            Patch all = patches.stream().reduce(Patch::span).orElseThrow();
            double[] values = Values.read(reader, slice.array(), slice.box(all));
            boolean transposed = slice.up() > slice.across();
            long columnStride = transposed ? all.height() : 1;
            long rowStride = transposed ? 1 : all.width();
            for (Patch patch : patches) {
                for (long row = patch.bottom(); row < patch.top(); row++) {
                    long start = (row - all.bottom()) * rowStride + (patch.left() - all.left()) * columnStride;
                    raster.add(row, patch.left(), patch.right(), values, (int) start, (int) columnStride);
                }
                done += patch.cells();
            }
            progress.accept(done);
        }
        pending.clear();
        pendingPatches = 0;
    }
}
