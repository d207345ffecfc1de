package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.foreign.ChunkIndex.Chunk;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where the elements of a dataset are. One that is not chunked counts as a single chunk.
 *
 * @param compact the elements, if the header holds them
 * @param virtual null unless they are those of other datasets
 */
record DataLayout(
        long[] chunk,
        ChunkIndex index,
        byte @Nullable [] compact,
        @Nullable VirtualLayout virtual) {
    private static final ChunkIndex EMPTY = cell -> null;

    private static final int COMPACT = 0;
    private static final int CONTIGUOUS = 1;
    private static final int CHUNKED = 2;
    private static final int VIRTUAL = 3;

    private static final int SINGLE_CHUNK = 1;
    private static final int IMPLICIT = 2;
    private static final int FIXED_ARRAY = 3;
    private static final int EXTENSIBLE_ARRAY = 4;
    private static final int TREE = 5;

    private static final int EDGES_UNFILTERED = 0x01;
    private static final int SINGLE_CHUNK_FILTERED = 0x02;
    private static final int PLAIN_RECORDS = 10;
    private static final int FILTERED_RECORDS = 11;

    private DataLayout(long[] chunk, ChunkIndex index, byte @Nullable [] compact) {
        this(chunk, index, compact, null);
    }

    static DataLayout parse(AddressSpace source, Cursor in, StoredDataspace space, int width, boolean isFiltered) {
        int version = in.version(1, 5, "layout");
        int oldAxes = version < 3 ? in.u8() : 0;
        int kind = in.u8();
        in.skip(version < 3 ? 5 : 0);
        long[] whole =
                Arrays.stream(space.shape()).map(length -> Math.max(1, length)).toArray();
        if (kind == VIRTUAL) {
            return new DataLayout(whole, EMPTY, null, VirtualLayout.parse(source, in, space.shape()));
        }
        if (kind == CHUNKED) {
            if (version > 3) {
                return indexed(source, in, space, width, isFiltered);
            }
            int axes = version < 3 ? oldAxes : in.u8();
            long root = in.address();
            long[] chunk = chunkShape(in, axes, 4, space, width);
            return new DataLayout(
                    chunk, root == Cursor.UNDEFINED ? EMPTY : new OldChunkTree(source, root, chunk), null);
        }
        Refusal.damagedUnless((kind == COMPACT || kind == CONTIGUOUS) && !isFiltered, "its layout is impossible");
        long bytes = Strided.product(space.shape()) * width;
        if (kind == COMPACT) {
            long stated = version < 3 ? in.skip(4L * oldAxes).u32() : in.u16();
            Refusal.damagedUnless(stated == bytes, "its size does not match its shape");
            return new DataLayout(whole, EMPTY, in.bytes(bytes));
        }
        long address = in.address();
        Refusal.damagedUnless(version < 3 || in.length() == bytes, "its size does not match its shape");
        if (address == Cursor.UNDEFINED || bytes == 0) {
            return new DataLayout(whole, EMPTY, null);
        }
        source.checkRange(address, bytes);
        return new DataLayout(whole, cell -> new Chunk(address, bytes, ChunkIndex.UNFILTERED), null);
    }

    /** The message counts the bytes of an element as a last axis. */
    private static long[] chunkShape(Cursor in, int axes, int fieldBytes, StoredDataspace space, int width) {
        Refusal.damagedUnless(axes > 1 && axes == space.shape().length + 1, "its chunks have other axes than it has");
        long[] chunk = new long[axes - 1];
        Arrays.setAll(chunk, axis -> in.count(fieldBytes));
        Refusal.damagedUnless(
                Math.multiplyExact(Strided.product(chunk), width) > 0 && in.count(fieldBytes) == width,
                "its chunks are empty, or have other elements than it has");
        return chunk;
    }

    private static DataLayout indexed(
            AddressSpace source, Cursor in, StoredDataspace space, int width, boolean isFiltered) {
        int flags = in.u8();
        long[] chunk = chunkShape(in, in.u8(), in.u8(), space, width);
        long bytes = Strided.product(chunk) * width;
        int kind = in.u8();
        int settingsBytes = switch (kind) {
            case SINGLE_CHUNK -> (flags & SINGLE_CHUNK_FILTERED) != 0 ? source.widths.length() + 4 : 0;
            case IMPLICIT -> 0;
            case FIXED_ARRAY -> 1;
            case EXTENSIBLE_ARRAY -> 5;
            case TREE -> 6;
            default ->
                throw Refusal.unsupported("its chunk index is of the unknown kind " + kind
                        + "; rewrite it in an older format with h5repack --low=0 --high=2 IN OUT");
        };
        Cursor settings = in.take(settingsBytes);
        long address = in.address();
        if (address == Cursor.UNDEFINED) {
            return new DataLayout(chunk, EMPTY, null);
        }
        ChunkIndex index = switch (kind) {
            case SINGLE_CHUNK -> {
                Chunk only = settings.remaining() == 0
                        ? new Chunk(address, bytes, ChunkIndex.UNFILTERED)
                        : new Chunk(address, settings.length(), (int) settings.u32());
                yield cell -> {
                    Refusal.damagedUnless(number(cell, chunk, space) == 0, "it is larger than its only chunk");
                    return only;
                };
            }
            case IMPLICIT ->
                cell -> new Chunk(
                        Math.addExact(address, Math.multiplyExact(number(cell, chunk, space), bytes)),
                        bytes,
                        ChunkIndex.UNFILTERED);
            case FIXED_ARRAY ->
                cell -> ChunkIndex.entry(FixedArray.entry(source, address, number(cell, chunk, space)), bytes);
            case EXTENSIBLE_ARRAY ->
                cell -> ChunkIndex.entry(new ExtensibleArray(source, address).entry(number(cell, chunk, space)), bytes);
            default -> cell -> ChunkIndex.entry(inTree(source, address, isFiltered, cell), bytes);
        };
        return new DataLayout(
                chunk, (flags & EDGES_UNFILTERED) == 0 ? index : withPlainEdges(index, chunk, space), null);
    }

    /** Chunks are numbered row-major in the largest shape, except that an unlimited axis is the slowest. */
    private static long number(long[] cell, long[] chunk, StoredDataspace space) {
        long number = 0;
        long stride = 1;
        long slowest = 0;
        for (int axis = cell.length - 1; axis >= 0; axis--) {
            if (space.largest()[axis] == Cursor.UNDEFINED) {
                slowest = cell[axis];
            } else {
                number = Math.addExact(number, Math.multiplyExact(cell[axis], stride));
                stride = Math.multiplyExact(stride, Strided.ceilDiv(space.largest()[axis], chunk[axis]));
            }
        }
        return Math.addExact(number, Math.multiplyExact(slowest, stride));
    }

    /** A record is an entry, and then the chunk's coordinates. */
    private static @Nullable Cursor inTree(AddressSpace source, long address, boolean isFiltered, long[] cell) {
        RecordTree tree = new RecordTree(source, address, isFiltered ? FILTERED_RECORDS : PLAIN_RECORDS);
        long keyBytes = 8L * cell.length;
        Cursor found = tree.find(record -> {
            record.skip(record.remaining() - keyBytes);
            int sign = 0;
            for (int axis = 0; sign == 0 && axis < cell.length; axis++) {
                sign = Long.compare(record.count(8), cell[axis]);
            }
            return sign;
        });
        return found == null ? null : found.take(found.remaining() - keyBytes);
    }

    private static ChunkIndex withPlainEdges(ChunkIndex index, long[] chunk, StoredDataspace space) {
        return cell -> {
            Chunk found = index.find(cell);
            for (int axis = 0; found != null && axis < cell.length; axis++) {
                if (cell[axis] >= space.shape()[axis] / chunk[axis]) {
                    return new Chunk(found.address(), found.bytes(), ChunkIndex.UNFILTERED);
                }
            }
            return found;
        };
    }
}
