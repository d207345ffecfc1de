package dev.cairn.storage.internal.foreign;

import dev.cairn.api.CairnException;
import dev.cairn.api.Compression;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Strided;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A numeric dataset of a {@link ForeignFile}, read tile by tile while that is open. */
public final class ForeignArray implements Tiled {
    /** Shorter runs of an unfiltered chunk are not worth a read each, if the chunk is small enough to hold. */
    private static final int SHORT_RUN_BYTES = 32 << 10;

    private static final int SMALL_CHUNK_BYTES = 16 << 20;

    final String path;
    private final AddressSpace source;
    private final ChunkDecoder decoder;
    private final StoredDataset dataset;
    private final Tiling tiling;
    private final SourceFiles sources;
    private final Filters filters;
    private final long[] storedChunk;
    private final Supplier<List<String>> axes;

    ForeignArray(
            String path,
            AddressSpace source,
            ChunkDecoder decoder,
            StoredDataset dataset,
            Supplier<List<String>> axes,
            SourceFiles sources) {
        this.sources = sources;
        this.path = path;
        this.source = source;
        this.decoder = decoder;
        this.dataset = dataset;
        this.axes = axes;
        ForeignArray sample = sample();
        filters = sample == null ? dataset.filters() : sample.filters;
        storedChunk = dataset.layout().chunk().clone();
        if (sample != null && sample.storedChunk.length <= storedChunk.length) {
            Arrays.fill(storedChunk, 1);
            System.arraycopy(
                    sample.storedChunk,
                    0,
                    storedChunk,
                    storedChunk.length - sample.storedChunk.length,
                    sample.storedChunk.length);
        }
        tiling = new Tiling(new ArrayDescription(path, ArrayTraits.plain(type()), shape()), storedChunk);
    }

    /** The source from which a virtual dataset takes its tiles and its codec. If it cannot be read, a read of its cells says so. */
    private @Nullable ForeignArray sample() {
        VirtualLayout virtual = dataset.layout().virtual();
        try {
            return virtual == null
                            || virtual.mappings().isEmpty()
                            || virtual.mappings().get(0).component() != null
                    ? null
                    : sources.arrayOf(virtual.mappings().get(0));
        } catch (CairnException | Refusal e) {
            return null;
        }
    }

    boolean isVirtual() {
        return dataset.layout().virtual() != null;
    }

    /** The Java type that holds every stored value, except that {@link #read} refuses a uint64 of 2^63 or more. */
    public ElementType type() {
        return dataset.number().type();
    }

    /** The bytes of a stored number. */
    public int width() {
        return dataset.number().width();
    }

    public boolean isUnsigned() {
        return dataset.number().isUnsigned();
    }

    /** Whether HDF5 gives this number to the cells that were never written. */
    public boolean isFilledWith(long bits) {
        ByteBuffer fill =
                ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(bits);
        for (int i = 0; i < width(); i++) {
            if (dataset.fill()[dataset.number().isBigEndian() ? width() - 1 - i : i] != fill.get(i)) {
                return false;
            }
        }
        return true;
    }

    @Override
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

    @Override
    public ChunkGrid grid() {
        return tiling.grid;
    }

    @Override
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
        return filters.compression();
    }

    @Override
    public List<String> axes() {
        return source.call(path, axes);
    }

    /** Beyond the edge of the array, a tile has zeros. */
    @Override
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
            gather(new Window(origin, size, new long[size.length], tiling.grid.chunk(), cells));
            dataset.number().convert(cells, cells.limit() / type().bytes());
            return cells;
        });
    }

    /** A box of the array, and where it goes in a buffer of some shape. */
    private record Window(long[] origin, int[] size, long[] at, long[] shape, ByteBuffer cells) {
        /** What it shares with the box between two corners, which lacks a folded axis; null for nothing. */
        @Nullable
        Window within(long[] corners, int from, int axes) {
            for (int axis = 0; axis < axes; axis++) {
                if (corners[from + axis] >= origin[axis] + size[axis] || corners[from + axes + axis] < origin[axis]) {
                    return null;
                }
            }
            Window shared = new Window(origin.clone(), size.clone(), at.clone(), shape, cells);
            for (int axis = 0; axis < axes; axis++) {
                shared.origin[axis] = Math.max(origin[axis], corners[from + axis]);
                shared.size[axis] = (int)
                        (Math.min(origin[axis] + size[axis], corners[from + axes + axis] + 1) - shared.origin[axis]);
                shared.at[axis] += shared.origin[axis] - origin[axis];
            }
            return shared;
        }

        /** Its one index of the first axis, without that axis. */
        Window layer(int width) {
            int axes = shape.length;
            int start = (int) (at[0] * Strided.stridesOf(shape)[0]) * width;
            return new Window(
                    Arrays.copyOfRange(origin, 1, axes),
                    Arrays.copyOfRange(size, 1, axes),
                    Arrays.copyOfRange(at, 1, axes),
                    Arrays.copyOfRange(shape, 1, axes),
                    cells.slice(start, cells.limit() - start));
        }
    }

    /** Copies the cells as they are stored. */
    private void gather(Window window) {
        gather(new long[window.size.length], 0, window);
        VirtualLayout virtual = dataset.layout().virtual();
        int axes = window.size.length - (folded() > 0 ? 1 : 0);
        for (VirtualLayout.Mapping mapping : virtual == null ? List.<VirtualLayout.Mapping>of() : virtual.mappings()) {
            ForeignArray other = null;
            for (int from = 0; from < mapping.corners().length; from += 2 * axes) {
                Window shared = window.within(mapping.corners(), from, axes);
                if (shared != null && mapping.component() != null) {
                    gatherComponent(sources.arrayOf(mapping), mapping.component(), shared);
                } else if (shared != null) {
                    other = other == null ? sourceOf(mapping) : other;
                    other.gatherFor(
                            mapping.isLayer() ? shared.layer(dataset.number().width()) : shared);
                }
            }
        }
    }

    /** Fills a window that has one index of the last axis. */
    private void gatherComponent(ForeignArray other, VirtualLayout.Slice slice, Window window) {
        int axes = window.size.length - (slice.axis() < 0 ? 1 : 0);
        long[] origin = new long[axes];
        int[] size = new int[axes];
        for (int axis = 0, own = 0; axis < axes; axis++) {
            origin[axis] = axis == slice.axis() ? slice.index() : window.origin[own];
            size[axis] = axis == slice.axis() ? 1 : window.size[own++];
        }
        ElementType from = other.type();
        long[] shape = other.shape();
        if (shape.length != axes
                || IntStream.range(0, axes).anyMatch(axis -> origin[axis] > shape[axis] - size[axis])
                || !(from.fitsIn(type()) || type() == ElementType.DOUBLE || from == ElementType.BOOLEAN)
                || width() != type().bytes()) {
            throw Refusal.unusable("its source has another type or shape than it had; put the right file back");
        }
        int count = Strided.product(size, 0);
        ByteBuffer stored = ByteBuffer.allocateDirect(count * from.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        other.gatherFor(new Window(
                origin, size, new long[axes], IntStream.of(size).asLongStream().toArray(), stored));
        other.dataset.number().convert(stored, count);
        Slab read = new Slab(stored);
        Slab cells = new Slab(window.cells);
        Strided.boxAt(
                        new long[window.size.length],
                        IntStream.of(window.size).asLongStream().toArray())
                .forEachRun(Strided.boxAt(window.at, window.shape), window.size, (at, to, length) -> {
                    for (int i = 0; i < length; i++) {
                        cells.setBits(type(), (int) to + i, from.widen(read.bits(from, (int) at + i), type()));
                    }
                });
    }

    private void gatherFor(Window window) {
        source.call(path, () -> {
            gather(window);
            return window;
        });
    }

    private ForeignArray sourceOf(VirtualLayout.Mapping mapping) {
        ForeignArray other = sources.arrayOf(mapping);
        long[] shape = dataset.shape();
        // A series shows booleans as bytes.
        boolean sameType = other.dataset.number().equals(dataset.number())
                || (other.type() == ElementType.BOOLEAN && type() == ElementType.BYTE);
        if (!sameType
                || !Arrays.equals(
                        other.dataset.shape(), Arrays.copyOfRange(shape, mapping.isLayer() ? 1 : 0, shape.length))) {
            throw Refusal.unusable("its source in " + mapping.file()
                    + " has another type or shape than it had; put the right file back");
        }
        return other;
    }

    /** Copies from each chunk that meets a window and has the coordinates of {@code cell} before an axis. */
    private void gather(long[] cell, int axis, Window window) {
        if (axis == cell.length) {
            copy(cell, window);
            return;
        }
        long length = dataset.layout().chunk()[axis];
        long last = (window.origin[axis] + window.size[axis] - 1) / length;
        for (cell[axis] = window.origin[axis] / length; cell[axis] <= last; cell[axis]++) {
            gather(cell, axis + 1, window);
        }
    }

    /** Copies the cells that the chunk at {@code cell} shares with a window. */
    private void copy(long[] cell, Window window) {
        long[] chunkShape = dataset.layout().chunk();
        long[] chunkOffset = new long[cell.length];
        long[] bufferOffset = new long[cell.length];
        int[] size = new int[cell.length];
        for (int axis = 0; axis < cell.length; axis++) {
            long corner = cell[axis] * chunkShape[axis] - window.origin[axis];
            chunkOffset[axis] = Math.max(0, -corner);
            bufferOffset[axis] = window.at[axis] + Math.max(0, corner);
            size[axis] = (int) Math.min(chunkShape[axis] - chunkOffset[axis], window.size[axis] - Math.max(0, corner));
        }
        Strided inChunk = Strided.boxAt(chunkOffset, chunkShape);
        Strided inBuffer = Strided.boxAt(bufferOffset, window.shape);
        inChunk.forEachRun(
                inBuffer, size, copier(cell, isBetterHeld(size, inChunk.runAxis(inBuffer, size)), window.cells));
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
