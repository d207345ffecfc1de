package dev.cairn.storage.internal.format;

import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.RadixSort;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.storage.internal.codec.ChunkCodec;
import dev.cairn.storage.internal.io.LocalReadFile;
import dev.cairn.storage.internal.store.CellSource;
import dev.cairn.storage.internal.store.CellSource.Decoded;
import dev.cairn.storage.internal.store.CellSource.Read;
import dev.cairn.storage.internal.store.ChunkRecord;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Chunks of a checkpoint file that are read into one slab, with one read for those that follow each other.
 *
 * @param aligned whether long reads are widened to whole blocks, so that they can bypass the page cache
 */
record FileRun(CheckpointFile file, CellSource source, List<Read> reads, long bytes, boolean aligned)
        implements CellSource.Run {
    static final int ADDRESS = 0;
    private static final int LENGTH = 1;
    private static final int CHECKSUM = 2;
    private static final int BLOCK = LocalReadFile.ALIGNMENT;

    /** Cells that compress very well would otherwise make a few runs, which threads could not share. */
    private static final long MAX_EXPANSION = 4;

    static long[] locatorOf(ChunkRecord chunk) {
        return new long[] {chunk.offset(), chunk.length(), Integer.toUnsignedLong(chunk.checksum())};
    }

    static int paddedLength(long[] locator) {
        return SlabPool.padded((int) locator[LENGTH]);
    }

    static List<CellSource.Run> group(
            CheckpointFile file, CellSource source, List<Read> reads, int mostBytes, boolean aligned) {
        long[] addresses = new long[reads.size()];
        for (int number = 0; number < addresses.length; number++) {
            addresses[number] = reads.get(number).locator()[ADDRESS];
        }
        List<CellSource.Run> runs = new ArrayList<>();
        List<Read> run = new ArrayList<>();
        long room = mostBytes - (aligned ? spareFor(mostBytes) : 0);
        long stored = 0;
        long expanded = 0;
        for (int number : RadixSort.order(addresses)) {
            Heartbeat.count(number);
            Read read = reads.get(number);
            int length = paddedLength(read.locator());
            int whole = source.grid(read.array()).storedBytes();
            if (!run.isEmpty() && (stored + length > room || expanded + whole > MAX_EXPANSION * mostBytes)) {
                runs.add(new FileRun(file, source, run, stored, aligned));
                run = new ArrayList<>();
                stored = 0;
                expanded = 0;
            }
            run.add(read);
            stored += length;
            expanded += whole;
        }
        if (!run.isEmpty()) {
            runs.add(new FileRun(file, source, run, stored, aligned));
        }
        return runs;
    }

    /** Each long read may be widened at both ends, and then moved to the next block of memory. */
    private static long spareFor(long bytes) {
        return bytes / LocalReadFile.MIN_DIRECT_BYTES * 3 * BLOCK;
    }

    @Override
    public void read(SlabPool pool, Consumer<Runnable> storage, Consumer<List<Decoded>> sink) {
        Slab stored = pool.take((int) (bytes + (aligned ? spareFor(bytes) : 0)));
        int[] offsets = new int[reads.size()];
        storage.accept(() -> fetch(stored, offsets));
        for (int next = 0; next < reads.size(); ) {
            List<Decoded> chunks = new ArrayList<>();
            // No more than stays in the cache between the checksum and the copy.
            for (int expanded = 0; next < reads.size() && expanded < SlabPool.BATCH_BYTES; next++) {
                Read read = reads.get(next);
                chunks.add(decode(read, stored, offsets[next], pool));
                expanded += source.grid(read.array()).storedBytes();
            }
            sink.accept(chunks);
            for (Decoded chunk : chunks) {
                if (!chunk.slab().equals(stored)) {
                    pool.give(chunk.slab());
                }
            }
        }
        pool.give(stored);
    }

    /** Notes the byte of the slab where each chunk then starts. */
    private void fetch(Slab into, int[] offsets) {
        for (int first = 0, next = 0, used = 0; first < reads.size(); first = next) {
            long start = reads.get(first).locator()[ADDRESS];
            long end = start;
            while (next < reads.size() && reads.get(next).locator()[ADDRESS] == end) {
                end += paddedLength(reads.get(next++).locator());
            }
            if (aligned && end - start >= LocalReadFile.MIN_DIRECT_BYTES && end + BLOCK <= file.endAt(start)) {
                start -= start % BLOCK;
                end += Math.floorMod(-end, BLOCK);
                used += Math.floorMod(-into.slice(used, 0).alignmentOffset(0, BLOCK), BLOCK);
            }
            file.readChunks(into.slice(used, (int) (end - start)), start);
            for (int number = first; number < next; number++) {
                offsets[number] = used + (int) (reads.get(number).locator()[ADDRESS] - start);
            }
            used += (int) (end - start);
        }
    }

    private Decoded decode(Read read, Slab stored, int offset, SlabPool pool) {
        ChunkGrid grid = source.grid(read.array());
        int length = (int) read.locator()[LENGTH];
        Path path = file.pathAt(read.locator()[ADDRESS]);
        CheckpointFile.check(
                path, () -> grid.describe(read.chunk()), (int) read.locator()[CHECKSUM], stored.slice(offset, length));
        int cellBytes = length - grid.maskBytes();
        ByteBuffer mask = grid.maskBytes() == 0 ? null : stored.slice(offset + cellBytes, grid.maskBytes());
        return grid.isCompressed() && read.ticket() >= 0
                ? new Decoded(read, expand(grid, read.chunk(), stored.slice(offset, cellBytes), pool), 0, mask)
                : new Decoded(read, stored, offset, mask);
    }

    private Slab expand(ChunkGrid grid, long chunk, ByteBuffer stored, SlabPool pool) {
        int length = grid.cellBytes();
        Slab cells = pool.take(length);
        Slab scratch = pool.take(length);
        if (!ChunkCodec.expand(
                grid.compression(), grid.elementBytes(), stored, scratch.slice(0, length), cells.slice(0, length))) {
            throw CheckpointFile.damage(file.path(), grid.describe(chunk) + " does not expand to its cells");
        }
        pool.give(scratch);
        return cells;
    }
}
