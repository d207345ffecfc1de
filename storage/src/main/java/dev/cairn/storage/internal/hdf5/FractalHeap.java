package dev.cairn.storage.internal.hdf5;

import dev.cairn.api.LimitException;
import java.util.ArrayList;
import java.util.List;

/**
 * A fractal heap that holds some messages. Its direct blocks all have one size: the table is made wide enough for them
 * to fit in its first row. Blocks stay small where the messages allow, because libhdf5 caches them whole.
 */
final class FractalHeap {
    private static final int HEADER_BYTES = 146;
    private static final int OFFSET_BYTES = 4;
    private static final int BLOCK_HEADER_BYTES = 17 + OFFSET_BYTES;
    private static final int MIN_BLOCK_BYTES = 512;
    private static final int USUAL_BLOCK_BYTES = 64 << 10;
    private static final int MIN_WIDTH = 4;
    private static final int MAX_ROW_BYTES = 1 << 30;
    private static final int BLOCKS_HAVE_CHECKSUMS = 2;
    /** libhdf5's default limit, which then holds for whatever it adds. */
    private static final int USUAL_MANAGED_BYTES = 4096;
    /**
     * An id has three bytes for a length. Longer messages are "huge" and lie outside the blocks; they are kept rare
     * because jHDF reads only one in a heap.
     */
    private static final int MAX_MANAGED_BYTES = (1 << 24) - BLOCK_HEADER_BYTES;

    private static final int HUGE_ID = 0x10;
    private static final int HUGE_RECORD_TYPE = 1;
    private static final int HUGE_RECORD_BYTES = 24;

    private final NamedMessages messages;
    private final int idBytes;
    private final Output file;
    private final long[] ids;
    private final List<Huge> huge = new ArrayList<>();
    private long hugeBytes;
    private long managedBytes;
    private int longestManaged = USUAL_MANAGED_BYTES;
    private long blockBytes;
    private int blocks;

    private record Huge(long address, int length) {}

    FractalHeap(NamedMessages messages, int idBytes, Output file) {
        this.messages = messages;
        this.idBytes = idBytes;
        this.file = file;
        this.ids = new long[messages.count()];
    }

    /** The id of a message, as a little-endian number, once the heap is encoded. */
    long id(int message) {
        return ids[message];
    }

    /** Appends the heap, and returns its address. */
    long encode() {
        appendHugeAndMeasureTheRest();
        long hugeIndex = huge.isEmpty() ? Output.UNDEFINED : appendHugeIndex();
        long needed = Math.min(
                managedBytes + BLOCK_HEADER_BYTES, Math.max(USUAL_BLOCK_BYTES, longestManaged + BLOCK_HEADER_BYTES));
        blockBytes = powerOfTwoFrom(Math.max(MIN_BLOCK_BYTES, needed));

        // The blocks point to the header, so its place comes first.
        long address = file.address();
        int header = file.skip(HEADER_BYTES);
        long firstBlock = file.address();
        for (int next = nextManaged(0); next < ids.length; blocks++) {
            next = appendBlock(address, next);
        }
        int width = (int) powerOfTwoFrom(Math.max(MIN_WIDTH, blocks));
        if (width * blockBytes > MAX_ROW_BYTES) {
            throw new LimitException("The names or attributes of one group or array take more than 1 GiB in HDF5;"
                    + " store the large attributes as arrays");
        }
        long root = blocks == 0 ? Output.UNDEFINED : blocks == 1 ? firstBlock : appendRow(address, firstBlock, width);
        file.set(header, header(hugeIndex, width, root));
        return address;
    }

    private void appendHugeAndMeasureTheRest() {
        for (int i = 0; i < ids.length; i++) {
            int length = messages.length(i);
            if (length > MAX_MANAGED_BYTES) {
                huge.add(new Huge(file.address(), length));
                hugeBytes += length;
                ids[i] = HUGE_ID | ((long) huge.size() << 8);
                messages.copy(i, file);
            } else {
                managedBytes += length;
                longestManaged = Math.max(longestManaged, length);
            }
        }
    }

    private long appendHugeIndex() {
        BTree2.Records records = (rank, out) ->
                out.u64(huge.get(rank).address()).u64(huge.get(rank).length()).u64(rank + 1L);
        return new BTree2(HUGE_RECORD_TYPE, HUGE_RECORD_BYTES, records, file).encode(huge.size());
    }

    private int nextManaged(int from) {
        int next = from;
        while (next < ids.length && messages.length(next) > MAX_MANAGED_BYTES) {
            next++;
        }
        return next;
    }

    /** Appends a direct block with the messages that fit, and returns the first that is left. */
    private int appendBlock(long heapAddress, int first) {
        int start = file.size();
        long blockOffset = blocks * blockBytes;
        file.ascii("FHDB").u8(0).u64(heapAddress).number(blockOffset, OFFSET_BYTES);
        int checksum = file.skip(4);
        int next = first;
        while (next < ids.length && messages.length(next) <= blockBytes - (file.size() - start)) {
            long offset = blockOffset + (file.size() - start);
            ids[next] = (offset << 8) | ((long) messages.length(next) << (8 + 8 * OFFSET_BYTES));
            messages.copy(next, file);
            next = nextManaged(next + 1);
        }
        file.skip(blockBytes - (file.size() - start));
        file.set(checksum, file.checksum(start), 4);
        return next;
    }

    /** Appends the root indirect block. */
    private long appendRow(long heapAddress, long firstBlock, int width) {
        int start = file.size();
        file.ascii("FHIB").u8(0).u64(heapAddress).number(0, OFFSET_BYTES);
        for (int i = 0; i < width; i++) {
            file.u64(i < blocks ? firstBlock + i * blockBytes : Output.UNDEFINED);
        }
        return file.seal(start);
    }

    private byte[] header(long hugeIndex, int width, long root) {
        boolean hasRow = blocks > 1;
        long places = hasRow ? width : blocks;
        Output out = new Output(0, 2 * HEADER_BYTES);
        out.ascii("FRHP").u8(0).u16(idBytes).u16(0).u8(BLOCKS_HAVE_CHECKSUMS); // no filters
        out.u32(longestManaged).u64(huge.size()).u64(hugeIndex);
        out.u64(places * (blockBytes - BLOCK_HEADER_BYTES) - managedBytes).u64(Output.UNDEFINED); // free, untracked
        out.u64(places * blockBytes).u64(blocks * blockBytes); // spanned and allocated
        out.u64(hasRow ? blocks * blockBytes : 0); // where the next block goes
        out.u64(ids.length - huge.size()).u64(hugeBytes).u64(huge.size()).u64(0).u64(0); // no tiny objects
        // If libhdf5 grows the heap, an indirect block must span a row at least, and it is twice the largest direct
        // one.
        out.u16(width).u64(blockBytes).u64(Math.max(USUAL_BLOCK_BYTES, width * blockBytes));
        out.u16(8 * OFFSET_BYTES).u16(1).u64(root).u16(hasRow ? 1 : 0).seal(0); // rows at first, and now
        return out.toArray();
    }

    private static long powerOfTwoFrom(long least) {
        return Long.highestOneBit(2 * least - 1);
    }
}
