package dev.cairn.storage.internal.foreign;

import dev.cairn.api.Compression;
import dev.cairn.api.internal.ElementType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A numeric dataset of a {@link ForeignFile}, read tile by tile while that is open. */
public final class ForeignArray {
    /** Shorter runs of an unfiltered chunk are not worth a read each, if the chunk is small enough to hold. */
    private static final int SHORT_RUN_BYTES = 32 << 10;

    private static final int SMALL_CHUNK_BYTES = 16 << 20;

    private final String path;
    private final Source source;
    private final ChunkDecoder decoder;
    private final Dataset dataset;
    private final Tiling tiling;
    private final Supplier<List<String>> axes;

    ForeignArray(String path, Source source, ChunkDecoder decoder, Dataset dataset, Supplier<List<String>> axes) {
        this.path = path;
        this.source = source;
        this.decoder = decoder;
        this.dataset = dataset;
        this.axes = axes;
        this.tiling = new Tiling(
                dataset.shape(),
                dataset.layout().chunk(),
                dataset.number().type().bytes());
    }

    /** The Java type that holds every stored value, except that {@link #read} refuses a uint64 of 2^63 or more. */
    public ElementType type() {
        return dataset.number().type();
    }

    /** A scalar has the shape {1}. */
    public long[] shape() {
        return dataset.shape().clone();
    }

    /** The shape of a tile: at most 4 MiB as {@link #type}, about 1 MiB if the chunks allow, and with no length of 0. */
    public long[] tile() {
        return tiling.tile().clone();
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
        return (double) Extent.product(dataset.shape()) * dataset.number().width();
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
            gather(origin, cells);
            dataset.number().convert(cells, cells.limit() / type().bytes());
            return cells;
        });
    }

    private void gather(long[] origin, ByteBuffer cells) {
        long[] tile = tiling.tile();
        long[] chunk = dataset.layout().chunk();
        long[] end = new long[tile.length];
        Arrays.setAll(end, axis -> Math.min(dataset.shape()[axis], origin[axis] + tile[axis]));
        if (IntStream.range(0, tile.length).anyMatch(axis -> end[axis] - origin[axis] < tile[axis])) {
            repeat(new byte[1], cells, 0, cells.limit());
        }
        long[] cell = new long[tile.length];
        Arrays.setAll(cell, axis -> origin[axis] / chunk[axis]);
        int axis;
        do {
            copy(
                    cell,
                    new Overlap(cell, chunk, origin, end, tile, dataset.number().width()),
                    cells);
            for (axis = tile.length - 1; axis >= 0 && cell[axis] == (end[axis] - 1) / chunk[axis]; axis--) {
                cell[axis] = origin[axis] / chunk[axis];
            }
            if (axis >= 0) {
                cell[axis]++;
            }
        } while (axis >= 0);
    }

    private void copy(long[] cell, Overlap overlap, ByteBuffer cells) {
        // One search is bounded by the depth of the index, and a tile may need many.
        source.renewAllowance();
        byte[] compact = dataset.layout().compact();
        ChunkIndex.Chunk chunk = dataset.layout().index().find(cell);
        if (compact != null) {
            overlap.forEachRun((from, to, bytes) -> cells.put(to, compact, (int) from, bytes));
        } else if (chunk == null) {
            overlap.forEachRun((from, to, bytes) -> repeat(dataset.fill(), cells, to, bytes));
        } else if (dataset.filters().applyTo(chunk.mask()) || isBetterHeld(overlap)) {
            ByteBuffer decoded = decoder.decode(dataset, chunk, cell);
            overlap.forEachRun((from, to, bytes) -> cells.put(to, decoded, (int) from, bytes));
        } else {
            ChunkDecoder.check(chunk.bytes() == dataset.chunkBytes(), cell, "has the wrong size");
            source.checkRange(chunk.address(), chunk.bytes());
            overlap.forEachRun((from, to, bytes) -> source.read(chunk.address() + from, cells.slice(to, bytes)));
        }
    }

    private boolean isBetterHeld(Overlap overlap) {
        return !overlap.isOneRun() && overlap.runBytes() < SHORT_RUN_BYTES && dataset.chunkBytes() <= SMALL_CHUNK_BYTES;
    }

    private static void repeat(byte[] element, ByteBuffer cells, int at, int bytes) {
        cells.put(at, element);
        for (int done = element.length; done < bytes; done *= 2) {
            cells.put(at + done, cells, at, Math.min(done, bytes - done));
        }
    }
}
