package dev.cairn.storage.internal.foreign;

import dev.cairn.api.Compression;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Strided;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A numeric dataset of a {@link ForeignFile}, read tile by tile while that is open. */
public final class ForeignArray {
    /** Shorter runs of an unfiltered chunk are not worth a read each, if the chunk is small enough to hold. */
    private static final int SHORT_RUN_BYTES = 32 << 10;

    private static final int SMALL_CHUNK_BYTES = 16 << 20;

    private final String path;
    private final AddressSpace source;
    private final ChunkDecoder decoder;
    private final StoredDataset dataset;
    private final Tiling tiling;
    private final Supplier<List<String>> axes;

    ForeignArray(
            String path,
            AddressSpace source,
            ChunkDecoder decoder,
            StoredDataset dataset,
            Supplier<List<String>> axes) {
        this.path = path;
        this.source = source;
        this.decoder = decoder;
        this.dataset = dataset;
        this.axes = axes;
        this.tiling = new Tiling(
                new ArrayDescription(path, ArrayTraits.plain(type()), shape()),
                dataset.layout().chunk());
    }

    /** The Java type that holds every stored value, except that {@link #read} refuses a uint64 of 2^63 or more. */
    public ElementType type() {
        return dataset.number().type();
    }

    /** As {@link CellForm#folded}. */
    public int folded() {
        return dataset.folded();
    }

    /** A scalar has the shape {1}. */
    public long[] shape() {
        return dataset.shape().clone();
    }

    /** The shape of a tile: at most 4 MiB as {@link #type}, about 1 MiB if the chunks allow, and with no length of 0. */
    public long[] tile() {
        return tiling.grid.chunk().clone();
    }

    /** The array with plain traits, whose chunks are the tiles. */
    public ChunkGrid grid() {
        return tiling.grid;
    }

    /** The place of a tile, given by its row-major number, in the order that is cheapest to read. */
    public long position(long tile) {
        return tiling.position(tile);
    }

    /** How many chunks the array declares, stored or not. */
    double chunks() {
        long[] chunk = dataset.layout().chunk();
        return IntStream.range(0, chunk.length)
                .mapToDouble(axis -> Math.ceil((double) dataset.shape()[axis] / (double) Math.max(1, chunk[axis])))
                .reduce(1, (left, right) -> left * right);
    }

    /** The bytes of all its cells, stored or not. */
    double bytes() {
        return (double) Strided.product(dataset.shape()) * dataset.number().width();
    }

    /** The codec of the stored chunks with the nearest level that Cairn has, or none if Cairn does not write it. */
    public Compression compression() {
        return dataset.filters().compression();
    }

    /** The name of each axis, from its label or else its dimension scale, or ""; empty if no axis has one. */
    public List<String> axes() {
        return source.call(path, axes);
    }

    /**
     * Fills a buffer of a whole tile's size, little-endian and row-major, with zeros beyond the edge of the array. The
     * buffer's position and limit stay as they are.
     */
    public void read(long tile, ByteBuffer into) {
        if (into.limit() != tiling.bytes()) {
            throw new IllegalArgumentException("A tile has " + tiling.bytes() + " bytes, not " + into.limit());
        }
        long[] origin = tiling.origin(tile);
        ByteBuffer cells = into.slice(0, into.limit()).order(ByteOrder.LITTLE_ENDIAN);
        source.call(path, () -> {
            int[] size = tiling.grid.inside(tile).size();
            if ((long) Strided.product(size, 0) * type().bytes() < cells.limit()) {
                repeat(new byte[1], cells, 0, cells.limit());
            }
            gather(new long[size.length], 0, origin, size, cells);
            dataset.number().convert(cells, cells.limit() / type().bytes());
            return cells;
        });
    }

    /** Copies from each chunk that meets a tile and has the coordinates of {@code cell} before an axis. */
    private void gather(long[] cell, int axis, long[] origin, int[] size, ByteBuffer cells) {
        if (axis == cell.length) {
            copy(cell, origin, size, cells);
            return;
        }
        long length = dataset.layout().chunk()[axis];
        for (cell[axis] = origin[axis] / length; cell[axis] <= (origin[axis] + size[axis] - 1) / length; cell[axis]++) {
            gather(cell, axis + 1, origin, size, cells);
        }
    }

    /** Copies the cells that the chunk at {@code cell} shares with a tile. */
    private void copy(long[] cell, long[] origin, int[] tileSize, ByteBuffer cells) {
        long[] chunkShape = dataset.layout().chunk();
        long[] chunkOffset = new long[cell.length];
        long[] tileOffset = new long[cell.length];
        int[] size = new int[cell.length];
        for (int axis = 0; axis < cell.length; axis++) {
            long corner = cell[axis] * chunkShape[axis] - origin[axis];
            chunkOffset[axis] = Math.max(0, -corner);
            tileOffset[axis] = Math.max(0, corner);
            size[axis] = (int) Math.min(chunkShape[axis] - chunkOffset[axis], tileSize[axis] - tileOffset[axis]);
        }
        Strided inChunk = Strided.boxAt(chunkOffset, chunkShape);
        Strided inTile = Strided.boxAt(tileOffset, tiling.grid.chunk());
        inChunk.forEachRun(inTile, size, copier(cell, isBetterHeld(size, inChunk.runAxis(inTile, size)), cells));
    }

    private Strided.Run copier(long[] cell, boolean isBetterHeld, ByteBuffer cells) {
        // One search is bounded by the depth of the index, and a tile may need many.
        source.renewAllowance();
        int width = dataset.number().width();
        byte[] compact = dataset.layout().compact();
        ChunkIndex.Chunk chunk = dataset.layout().index().find(cell);
        if (compact != null) {
            return (from, to, count) -> cells.put((int) to * width, compact, (int) from * width, count * width);
        } else if (chunk == null) {
            return (from, to, count) -> repeat(dataset.fill(), cells, (int) to * width, count * width);
        } else if (dataset.filters().applyTo(chunk.mask()) || isBetterHeld) {
            ByteBuffer decoded = decoder.decode(dataset, chunk, cell);
            return (from, to, count) -> cells.put((int) to * width, decoded, (int) from * width, count * width);
        }
        ChunkDecoder.check(chunk.bytes() == dataset.chunkBytes(), cell, "has the wrong size");
        source.checkRange(chunk.address(), chunk.bytes());
        return (from, to, count) ->
                source.read(chunk.address() + from * width, cells.slice((int) to * width, count * width));
    }

    private boolean isBetterHeld(int[] size, int runAxis) {
        int runBytes = Strided.product(size, runAxis) * dataset.number().width();
        return runAxis > 0 && runBytes < SHORT_RUN_BYTES && dataset.chunkBytes() <= SMALL_CHUNK_BYTES;
    }

    private static void repeat(byte[] element, ByteBuffer cells, int at, int bytes) {
        cells.put(at, element);
        for (int done = element.length; done < bytes; done *= 2) {
            cells.put(at + done, cells, at, Math.min(done, bytes - done));
        }
    }
}
