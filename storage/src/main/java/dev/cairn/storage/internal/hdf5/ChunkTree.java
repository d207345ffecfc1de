package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.internal.geometry.Strided;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The version 1 B-tree of one dataset, bulk-loaded in parts: each rank encodes the subtree for one run of consecutive
 * chunks, and one rank encodes the levels above. Chunks are named by their row-major index in the chunk grid.
 *
 * <p>A part, like the top, holds its levels from the lowest up. Every node but the last of a level is full, so the count
 * and the address of a part tell its neighbours where all its nodes are.
 */
public final class ChunkTree {
    /** A run of {@code count} chunks, at least one, whose subtree starts at {@code address}. */
    public record Part(long firstChunk, long count, long address) {}

    /** The children of a node: twice libhdf5's default K, as the superblock names no other. */
    private static final int FANOUT = 64;

    private static final int FANOUT_BITS = Integer.numberOfTrailingZeros(FANOUT);
    private static final int NODE_HEADER_BYTES = 24;
    private static final byte[] SIGNATURE = "TREE".getBytes(StandardCharsets.US_ASCII);
    private static final byte CHUNK_NODE = 1;

    private final long[] chunk;
    private final long[] grid;
    private final int elementBytes;
    private final long maxChunksPerPart;
    private final int height;
    private final int keyBytes;
    private final int nodeBytes;

    /** {@code maxChunksPerPart} fixes the one height that all parts have. */
    public ChunkTree(long[] shape, long[] chunk, int elementBytes, long maxChunksPerPart) {
        checkChunk(shape, chunk, elementBytes);
        this.chunk = chunk.clone();
        this.grid = new long[shape.length];
        Arrays.setAll(grid, axis -> Strided.ceilDiv(shape[axis], chunk[axis]));
        this.elementBytes = elementBytes;
        this.maxChunksPerPart = maxChunksPerPart;
        this.height = heightOver(maxChunksPerPart);
        this.keyBytes = 2 * Integer.BYTES + Long.BYTES * (shape.length + 1);
        this.nodeBytes = NODE_HEADER_BYTES + FANOUT * Long.BYTES + (FANOUT + 1) * keyBytes;
    }

    public long partBytes(long count) {
        if (count < 1 || count > maxChunksPerPart) {
            throw new IllegalArgumentException("A part has 1 to " + maxChunksPerPart + " chunks, not " + count);
        }
        return bytesBelow(height, count);
    }

    /**
     * Appends the {@link #partBytes} of a part to {@code out}, which is little-endian and zeroed. Its chunks are the
     * entries of the sorted arrays from {@code from} on. The neighbours give the sibling pointers and the last keys.
     */
    public void encodePart(
            Part part,
            long[] chunks,
            long[] addresses,
            int[] sizes,
            int from,
            @Nullable Part left,
            @Nullable Part right,
            ByteBuffer out) {
        int count = Math.toIntExact(part.count);
        checkRoom(partBytes(count), out);
        Run run = new Run(part.address, chunks, addresses, sizes, from, count, chunks[from + count - 1], right);
        if (chunks[from] != part.firstChunk || (right != null && right.firstChunk <= run.lastChunk)) {
            throw new IllegalArgumentException(
                    part + " does not start at chunk " + chunks[from] + " and end before " + right);
        }
        checkAscending(run);
        for (int level = 0; level < height; level++) {
            long before = left == null ? Output.UNDEFINED : nodeAddress(left, level + 1) - nodeBytes;
            long after = right == null ? Output.UNDEFINED : nodeAddress(right, level);
            appendLevel(run, level, level, before, after, out);
        }
    }

    /** The size of the levels above the parts; 0 for one part. */
    public long topBytes(int parts) {
        return parts <= 1 ? 0 : bytesBelow(heightOver(parts), parts);
    }

    /**
     * Appends the {@link #topBytes} that go at {@code address} to {@code out}, which is little-endian and zeroed.
     * Returns the address of the root, or -1 if there are no parts.
     */
    public long encodeTop(List<Part> parts, long lastChunk, long address, ByteBuffer out) {
        int count = parts.size();
        long[] firstChunks = new long[count];
        long[] roots = new long[count];
        for (int i = 0; i < count; i++) {
            firstChunks[i] = parts.get(i).firstChunk;
            roots[i] = nodeAddress(parts.get(i), height - 1);
        }
        if (count <= 1) {
            return count == 0 ? Output.UNDEFINED : roots[0];
        }
        checkRoom(topBytes(count), out);
        Run run = new Run(address, firstChunks, roots, new int[count], 0, count, lastChunk, null);
        checkAscending(run);
        for (int level = 0; level < heightOver(count); level++) {
            appendLevel(run, level, height + level, Output.UNDEFINED, Output.UNDEFINED, out);
        }
        return address + topBytes(count) - nodeBytes;
    }

    static void checkChunk(long[] shape, long[] chunk, int elementBytes) {
        boolean valid = shape.length == chunk.length && chunk.length > 0;
        long room = Integer.MAX_VALUE / elementBytes;
        for (long length : chunk) {
            room = length > 0 ? room / length : 0;
        }
        if (!valid || room == 0) {
            throw new IllegalArgumentException(
                    "The chunk " + Arrays.toString(chunk) + " must have the axes of the shape " + Arrays.toString(shape)
                            + ", and from one cell to under 2 GiB");
        }
    }

    /** The entries under some levels that start at {@code address}: chunks for a part, and parts for the top. */
    private record Run(
            long address,
            long[] chunks,
            long[] addresses,
            int[] sizes,
            int from,
            int count,
            long lastChunk,
            @Nullable Part next) {}

    private void appendLevel(Run run, int level, int levelInTree, long before, long after, ByteBuffer out) {
        long nodes = nodesAt(level, run.count);
        long children = level == 0 ? run.count : nodesAt(level - 1, run.count);
        long firstNode = run.address + bytesBelow(level, run.count);
        long firstChildNode = firstNode - children * nodeBytes;
        for (long node = 0; node < nodes; node++) {
            int end = out.position() + nodeBytes;
            long firstChild = node * FANOUT;
            long endChild = Math.min(children, firstChild + FANOUT);
            out.put(SIGNATURE).put(CHUNK_NODE).put((byte) levelInTree).putShort((short) (endChild - firstChild));
            out.putLong(node == 0 ? before : firstNode + (node - 1) * nodeBytes);
            out.putLong(node == nodes - 1 ? after : firstNode + (node + 1) * nodeBytes);
            for (long child = firstChild; child < endChild; child++) {
                int entry = firstEntry(run, level, child);
                appendKey(run.chunks[entry], run.sizes[entry], 0, out);
                out.putLong(level == 0 ? run.addresses[entry] : firstChildNode + child * nodeBytes);
            }
            // The last key is the first chunk that is not below this node, or else one element past the last that is.
            if (endChild < children) {
                appendKey(run.chunks[firstEntry(run, level, endChild)], 0, 0, out);
            } else if (run.next != null) {
                appendKey(run.next.firstChunk, 0, 0, out);
            } else {
                appendKey(run.lastChunk, 0, elementBytes, out);
            }
            out.position(end);
        }
    }

    private static int firstEntry(Run run, int level, long child) {
        return run.from + (int) (child << (FANOUT_BITS * level));
    }

    private void appendKey(long index, int storedBytes, int elementOffset, ByteBuffer out) {
        int end = out.position() + keyBytes;
        out.putInt(storedBytes).putInt(0); // no filter was skipped
        long rest = index;
        for (int axis = grid.length - 1; axis >= 0; axis--) {
            out.putLong(out.position() + axis * Long.BYTES, (rest % grid[axis]) * chunk[axis]);
            rest /= grid[axis];
        }
        if (index < 0 || rest != 0) {
            throw new IllegalArgumentException("Chunk " + index + " is outside the grid " + Arrays.toString(grid));
        }
        out.putLong(end - Long.BYTES, elementOffset).position(end);
    }

    /** The address of a part's first node at a level. */
    private long nodeAddress(Part part, int level) {
        return Math.addExact(part.address, bytesBelow(level, part.count));
    }

    private long bytesBelow(int level, long entries) {
        long nodes = 0;
        for (int below = 0; below < level; below++) {
            nodes += nodesAt(below, entries);
        }
        return Math.multiplyExact(nodes, nodeBytes);
    }

    private static long nodesAt(int level, long entries) {
        return ((entries - 1) >> Math.min(Long.SIZE - 1, FANOUT_BITS * (level + 1))) + 1;
    }

    private static int heightOver(long entries) {
        int levels = 1;
        while (nodesAt(levels - 1, entries) > 1) {
            levels++;
        }
        return levels;
    }

    /** A reader's search would miss a chunk that is out of order, and show zeros in its place. */
    private static void checkAscending(Run run) {
        int last = run.from + run.count - 1;
        for (int i = run.from; i <= last; i++) {
            if (i < last ? run.chunks[i] >= run.chunks[i + 1] : run.chunks[i] > run.lastChunk) {
                throw new IllegalArgumentException("The chunks must ascend, but do not after " + run.chunks[i]);
            }
        }
    }

    private static void checkRoom(long bytes, ByteBuffer out) {
        if (out.order() != ByteOrder.LITTLE_ENDIAN || out.remaining() < bytes) {
            throw new IllegalArgumentException("The nodes need " + bytes + " bytes in a little-endian buffer");
        }
    }
}
