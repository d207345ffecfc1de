package dev.cairn.session.internal.commit;

import dev.cairn.api.internal.Environment;
import dev.cairn.session.internal.exchange.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Fills, checks and compresses batches on this rank's threads, and hands them on in order, on the thread of the call. */
final class BatchQueue implements AutoCloseable {
    private static final long POLL_NANOS = 2_000_000;

    private final Workers workers;
    private final Runnable whileWaiting;
    private final Consumer<Batch> sink;
    private final Deque<Batch> batches = new ArrayDeque<>();
    private final Deque<CompletableFuture<Boolean>> tasks = new ArrayDeque<>();
    /** Enough that no helper idles while the caller works on a batch of its own, or writes. */
    private final int capacity;

    BatchQueue(Environment environment, int threads, Runnable whileWaiting, Consumer<Batch> sink) {
        workers = new Workers(environment, threads);
        capacity = threads == 1 ? 0 : 2 * threads + 2;
        this.whileWaiting = whileWaiting;
        this.sink = sink;
    }

    /** Takes over a batch. Any thread may run {@code fill}, which copies the cells that it still lacks. */
    void submit(Batch batch, Runnable fill) {
        batches.add(batch);
        tasks.add(workers.submit(() -> {
            fill.run();
            batch.seal();
        }));
        while (!tasks.isEmpty() && (tasks.size() > capacity || tasks.element().isDone())) {
            finishOldest();
        }
    }

    void finishAll() {
        while (!tasks.isEmpty()) {
            finishOldest();
        }
    }

    private void finishOldest() {
        workers.await(tasks.remove(), POLL_NANOS, whileWaiting);
        sink.accept(batches.remove());
    }

    @Override
    public void close() {
        workers.close();
    }
}
