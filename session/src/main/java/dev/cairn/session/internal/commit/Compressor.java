package dev.cairn.session.internal.commit;

import dev.cairn.api.CairnException;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.session.internal.plan.ChunkKey;
import dev.cairn.storage.internal.codec.ChunkCodec;
import dev.cairn.storage.internal.format.ChunkRecord;
import dev.cairn.storage.internal.format.Section;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Compresses rounds on threads of its own, and gives them back in order. Only those threads run beside its caller. */
final class Compressor implements AutoCloseable {
    private static final int MAX_BYTES_UNDER_WAY = 8 << 20;
    private static final long PATIENCE_NANOS = 2_000_000;

    /** Stored chunks, back to back in a slab that the taker gives to the pool. Addresses count from its start. */
    record Result(Slab slab, int bytes, List<ChunkRecord> chunks, int plainBytes) {}

    private record Job(Round round, Slab scratch, CompletableFuture<Result> result) {}

    private final SlabPool pool;
    private final int threads;
    private final Environment environment;
    private final Deque<Job> jobs = new ArrayDeque<>();
    private int bytesUnderWay;

    Compressor(Environment environment, SlabPool pool, int threads) {
        this.environment = environment;
        this.pool = pool;
        this.threads = threads;
    }

    /** One round more than there are threads, so that none idles while the next is packed. */
    boolean hasRoom() {
        return jobs.size() <= threads && bytesUnderWay < MAX_BYTES_UNDER_WAY;
    }

    boolean isIdle() {
        return jobs.isEmpty();
    }

    void submit(Round round) {
        Slab cells = round.slab();
        Slab scratch = pool.take(round.slots().stream()
                .mapToInt(slot -> slot.grid().cellBytes())
                .max()
                .orElse(0));
        Slab into = pool.take(round.slots().stream()
                .mapToInt(slot -> SlabPool.padded(ChunkCodec.bound(slot.grid().storedBytes())))
                .sum());
        bytesUnderWay += round.length();
        // A round that has no thread to itself follows the oldest.
        CompletableFuture<?> turn = jobs.size() < threads
                ? CompletableFuture.completedFuture(this)
                : jobs.element().result();
        jobs.add(new Job(
                round,
                scratch,
                turn.handleAsync(
                        (done, failure) -> compress(round, cells, scratch, into),
                        work -> environment.start("cairn-compress", true, work))));
    }

    private static Result compress(Round round, Slab cells, Slab scratch, Slab into) {
        List<ChunkRecord> chunks = new ArrayList<>();
        int at = 0;
        for (Round.Slot slot : round.slots()) {
            ChunkGrid grid = slot.grid();
            int length = ChunkCodec.compress(
                    grid.compression(),
                    grid.type().bytes(),
                    cells.slice(slot.offset(), grid.cellBytes()),
                    scratch.slice(0, grid.cellBytes()),
                    into.slice(at, ChunkCodec.bound(grid.cellBytes())));
            into.slice(at + length, grid.maskBytes())
                    .put(cells.slice(slot.offset() + grid.cellBytes(), grid.maskBytes()));
            length += grid.maskBytes();
            ChunkKey key = slot.holding().key();
            chunks.add(new ChunkRecord(key.array(), key.chunk(), at, length, Section.checksum(into.slice(at, length))));
            // A reused buffer must not leak old bytes into the file.
            into.slice(at + length, SlabPool.padded(length) - length).put(new byte[SlabPool.padded(length) - length]);
            at += SlabPool.padded(length);
        }
        return new Result(into, at, chunks, round.length());
    }

    /** The oldest round, if it is done; with patience, if it is done within a moment. */
    @Nullable
    Result take(boolean patient) {
        Job job = jobs.peek();
        if (job == null || !(job.result().isDone() || (patient && environment.await(job.result(), PATIENCE_NANOS)))) {
            return null;
        }
        try {
            Result result = job.result().join();
            jobs.remove();
            bytesUnderWay -= job.round().length();
            job.round().release();
            pool.give(job.scratch());
            return result;
        } catch (CompletionException e) {
            throw new CairnException(
                    "Compressing " + job.round().slots().get(0).grid().array().path() + " failed with " + e.getCause()
                            + ". Zstandard unpacks its library to java.io.tmpdir, which must allow that; deflate needs none",
                    e);
        }
    }

    /** Waits for the rounds under way, so that their buffers can be reused or freed. */
    @Override
    public void close() {
        jobs.forEach(job -> environment.await(job.result(), Long.MAX_VALUE));
    }
}
