package dev.cairn.session.internal.commit;

import dev.cairn.api.CairnException;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.storage.internal.store.CheckpointWriter.Extent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;

/** Compresses batches on threads of its own, and hands them on in order. Only those threads run beside its caller. */
final class Compressor implements AutoCloseable {
    private static final int MAX_BYTES_UNDER_WAY = 8 << 20;
    private static final long POLL_NANOS = 2_000_000;

    private record Job(Batch batch, Slab scratch, Slab into, CompletableFuture<Extent> result) {}

    private final Environment environment;
    private final SlabPool pool;
    private final int threads;
    private final Runnable whileWaiting;
    private final BiConsumer<Batch, Extent> sink;
    private final Deque<Job> jobs = new ArrayDeque<>();
    private int bytesUnderWay;

    Compressor(CallContext context, int threads, Runnable whileWaiting, BiConsumer<Batch, Extent> sink) {
        environment = context.environment();
        pool = context.pool();
        this.threads = threads;
        this.whileWaiting = whileWaiting;
        this.sink = sink;
    }

    /** Takes over a batch, once there is room: for one more than there are threads, so that none idles while the next is packed. */
    void submit(Batch batch) {
        while (!jobs.isEmpty()
                && (jobs.size() > threads
                        || bytesUnderWay >= MAX_BYTES_UNDER_WAY
                        || jobs.element().result().isDone())) {
            finishOldest();
        }
        Slab scratch = pool.take(batch.slots.stream()
                .mapToInt(slot -> slot.grid().cellBytes())
                .max()
                .orElse(0));
        Slab into = pool.take(batch.slots.stream()
                .mapToInt(slot -> Batch.compressedBound(slot.grid()))
                .sum());
        bytesUnderWay += batch.length();
        CompletableFuture<?> turn = jobs.size() < threads
                ? CompletableFuture.completedFuture(this)
                : jobs.element().result();
        jobs.add(new Job(
                batch,
                scratch,
                into,
                turn.handleAsync(
                        (done, failure) -> batch.compress(scratch, into),
                        work -> environment.start("cairn-compress", true, work))));
    }

    void finishAll() {
        while (!jobs.isEmpty()) {
            finishOldest();
        }
    }

    private void finishOldest() {
        Job job = jobs.element();
        while (!environment.await(job.result(), POLL_NANOS)) {
            whileWaiting.run();
        }
        try {
            sink.accept(job.batch(), job.result().join());
        } catch (CompletionException e) {
            throw new CairnException(
                    "Compressing " + job.batch().slots.get(0).grid().array().path() + " failed with " + e.getCause()
                            + ". Zstandard unpacks its library to java.io.tmpdir, which must allow that; deflate needs none",
                    e);
        }
        bytesUnderWay -= jobs.remove().batch().length();
        pool.give(job.scratch());
        pool.give(job.into());
    }

    /** Waits for the batches under way, so that their buffers can be reused or freed. */
    @Override
    public void close() {
        jobs.forEach(job -> environment.await(job.result(), Long.MAX_VALUE));
    }
}
