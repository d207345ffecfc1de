package dev.cairn.session.internal.load;

import dev.cairn.api.Phase;
import dev.cairn.api.Progress;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.Workers;
import dev.cairn.storage.internal.store.CellSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Reads chunks on this rank's threads. From memory it takes a little at a time, which stays in the cache. From a disk, a network
 * or a layer it takes long ranges, and keeps several in flight.
 */
final class ReadAhead {
    private static final int MIB = 1 << 20;
    private static final int RANGE_BYTES = 4 * MIB;
    private static final int READS_IN_FLIGHT = 4;
    private static final int ALL_RANGES_BYTES = 36 * MIB;
    private static final int REQUESTS_IN_FLIGHT = 8;
    private static final int ALL_REQUESTS_BYTES = 48 * MIB;
    private static final long POLL_NANOS = 2_000_000;
    private static final CompletableFuture<Boolean> NO_TURN = CompletableFuture.completedFuture(true);

    /** A shorter load may be one window of many, for which the system reads ahead better. */
    private static final long LONG_LOAD_BYTES = 16 * MIB;

    /** A layer that takes one read at a time gets longer ones, and one thread checks and copies while another reads. */
    private static final int SERIAL_RANGE_BYTES = 12 * MIB;

    private static final int SERIAL_THREADS = 2;

    /** Each holds a range, and more could hardly be kept busy. */
    private static final int MAX_SERIAL_THREADS = 3;

    /** What is left to do for some chunks on the thread of the call, and the memory that it holds until then. */
    record Rest(Runnable step, long bytes) {
        static final Rest NONE = new Rest(() -> {}, 0);
    }

    /** Takes a few chunks, on any thread. */
    interface Sink {
        Rest accept(List<CellSource.Decoded> chunks);
    }

    private final CallContext context;
    private final boolean takesTurns;
    private final Thread caller = Thread.currentThread();
    private final AtomicReference<CompletableFuture<Boolean>> lastTurn = new AtomicReference<>(NO_TURN);

    private ReadAhead(CallContext context) {
        this.context = context;
        takesTurns = !context.threads().allowConcurrentReads();
    }

    /** Whether each read has a cost of its own, beside that of its bytes. */
    static boolean favoursRanges(CellSource source, CallContext context) {
        return !context.threads().layers().isEmpty() || source.medium() != CellSource.Medium.MEMORY;
    }

    /** Whether reads of about a MiB will do: on one host nothing is fetched twice, and no layer adds to their cost. */
    static boolean isNear(CellSource source, CallContext context) {
        return source.medium() != CellSource.Medium.BUCKET
                && context.channel().isOnOneHost()
                && context.threads().layers().isEmpty();
    }

    /**
     * Call it within a scope of the pool.
     *
     * @param doubtful the targets that may be confined to this thread
     */
    static void read(
            CellSource source, List<CellSource.Read> reads, List<Cells> doubtful, CallContext context, Sink sink) {
        long cells = 0;
        for (CellSource.Read read : reads) {
            cells += source.grid(read.array()).storedBytes();
        }
        ReadAhead reader = new ReadAhead(context);
        boolean isSmall = cells <= MIB || !source.allowsThreads();
        Pace pace =
                isSmall ? Pace.LEAST : reader.pace(source, cells, Workers.canReach(doubtful, context.environment()));
        reader.read(source.runs(reads, pace.runBytes(), pace.inFlight()), pace.threads(), sink);
    }

    /** {@code inFlight} tells whether the threads keep the storage busy without the system's read-ahead. */
    private record Pace(int threads, int runBytes, boolean inFlight) {
        static final Pace LEAST = new Pace(1, MIB, false);
    }

    private Pace pace(CellSource source, long cells, boolean allowsThreads) {
        int processors = context.channel().processors();
        if (!favoursRanges(source, context)) {
            return new Pace(allowsThreads ? context.threads().forLoad(processors, 1) : 1, MIB, false);
        }
        boolean isBucket = source.medium() == CellSource.Medium.BUCKET;
        int wanted = takesTurns
                ? context.threads().forLoad(Math.min(processors, MAX_SERIAL_THREADS), SERIAL_THREADS)
                : context.threads().forLoad(processors, isBucket ? REQUESTS_IN_FLIGHT : READS_IN_FLIGHT);
        int threads = allowsThreads ? wanted : 1;
        int most = isNear(source, context) ? MIB : takesTurns || isBucket ? SERIAL_RANGE_BYTES : RANGE_BYTES;
        int runBytes = Math.max(MIB, Math.min(most, (isBucket ? ALL_REQUESTS_BYTES : ALL_RANGES_BYTES) / threads));
        // One more than is read at once leaves room for the messages.
        int slabs = (int) Math.min(threads + 1L, Strided.ceilDiv(cells, runBytes));
        return runBytes == MIB || context.pool().hasRoomFor(slabs, (int) Math.min(cells, runBytes))
                ? new Pace(threads, runBytes, threads > 1 && cells >= LONG_LOAD_BYTES)
                : Pace.LEAST;
    }

    private void read(List<CellSource.Run> runs, int threads, Sink sink) {
        long bytes = 0;
        for (CellSource.Run run : runs) {
            bytes += run.bytes();
        }
        LongConsumer progress = context.gauge(Progress.Kind.LOAD, bytes);
        context.meter().enter(Phase.PACK);
        try (Workers workers = new Workers(context.environment(), threads)) {
            Consumer<Runnable> storage = read -> waitForStorage(read, workers);
            Consumer<List<CellSource.Decoded>> onward = chunks -> {
                Rest rest = sink.accept(chunks);
                workers.handOver(rest.step(), rest.bytes());
            };
            List<CompletableFuture<Boolean>> tasks = new ArrayList<>();
            for (CellSource.Run run : runs) {
                tasks.add(workers.submit(() -> {
                    run.read(context.pool(), storage, onward);
                    Workers.onCaller(() -> progress.accept(run.bytes()));
                }));
            }
            // A rank whose reads are stuck must fall silent, so this wait shows no life.
            tasks.forEach(task -> workers.await(task, Long.MAX_VALUE, () -> {}));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage only passes the turn on.
    private void waitForStorage(Runnable read, Workers workers) {
        boolean isCaller = Thread.currentThread().equals(caller);
        if (isCaller) {
            context.meter().enter(Phase.WRITE);
        }
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        CompletableFuture<Boolean> before = takesTurns ? lastTurn.getAndSet(turn) : NO_TURN;
        try {
            while (!before.isDone()) {
                if (!context.environment().await(before, isCaller ? POLL_NANOS : Long.MAX_VALUE) && isCaller) {
                    workers.serveHelpers();
                }
            }
            read.run();
        } finally {
            // After a failure in the wait, the read before may still be under way.
            if (takesTurns) {
                before.thenRun(() -> turn.complete(true));
            }
        }
        if (isCaller) {
            context.meter().enter(Phase.PACK);
        }
    }
}
