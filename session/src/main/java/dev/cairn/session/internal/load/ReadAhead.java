package dev.cairn.session.internal.load;

import dev.cairn.api.Phase;
import dev.cairn.api.Progress;
import dev.cairn.session.internal.exchange.CallContext;
import dev.cairn.session.internal.exchange.Workers;
import dev.cairn.storage.internal.store.CellSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;

/**
 * Reads chunks on this rank's threads. From memory it takes a little at a time, which stays in the cache. From a disk, a network
 * or a layer it takes long ranges, and keeps several in flight.
 */
final class ReadAhead {
    private static final int MIB = 1 << 20;
    private static final int RANGE_BYTES = 4 * MIB;
    private static final int READS_IN_FLIGHT = 4;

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
    private final AtomicReference<CompletableFuture<Boolean>> lastTurn =
            new AtomicReference<>(CompletableFuture.completedFuture(true));

    private ReadAhead(CallContext context) {
        this.context = context;
        takesTurns = !context.threads().allowConcurrentReads();
    }

    /** Whether each read has a cost of its own, beside that of its bytes. */
    static boolean favoursRanges(CellSource source, CallContext context) {
        return !context.threads().layers().isEmpty() || !source.isInMemory();
    }

    /** Whether reads of about a MiB will do: on one host nothing is fetched twice, and no layer adds to their cost. */
    static boolean isNear(CallContext context) {
        return context.channel().isOnOneHost() && context.threads().layers().isEmpty();
    }

    /** Call it within a scope of the pool. */
    static void read(CellSource source, List<CellSource.Read> reads, CallContext context, Sink sink) {
        new ReadAhead(context).read(source, reads, sink);
    }

    private void read(CellSource source, List<CellSource.Read> reads, Sink sink) {
        long cells = 0;
        for (CellSource.Read read : reads) {
            cells += source.grid(read.array()).storedBytes();
        }
        boolean ranges = cells > MIB && favoursRanges(source, context);
        int inFlight = !ranges ? 1 : takesTurns ? SERIAL_THREADS : READS_IN_FLIGHT;
        int processors = Math.min(context.channel().processors(), ranges && takesTurns ? MAX_SERIAL_THREADS : Integer.MAX_VALUE);
        int threads = source.allowsThreads() ? context.threads().forLoad(processors, inFlight) : 1;
        List<CellSource.Run> runs = source.runs(
                reads,
                !ranges || isNear(context) ? MIB : takesTurns ? SERIAL_RANGE_BYTES : RANGE_BYTES,
                ranges && threads > 1 && cells >= LONG_LOAD_BYTES);
        long bytes = 0;
        for (CellSource.Run run : runs) {
            bytes += run.bytes();
        }
        LongConsumer progress = context.gauge(Progress.Kind.LOAD, bytes);
        context.meter().enter(Phase.PACK);
        try (Workers workers = new Workers(context.environment(), threads)) {
            List<CompletableFuture<Boolean>> tasks = new ArrayList<>();
            for (CellSource.Run run : runs) {
                tasks.add(workers.submit(() -> {
                    run.read(context.pool(), this::waitForStorage, chunks -> {
                        Rest rest = sink.accept(chunks);
                        workers.handOver(rest.step(), rest.bytes());
                    });
                    Workers.onCaller(() -> progress.accept(run.bytes()));
                }));
            }
            // A rank whose reads are stuck must fall silent, so this wait shows no life.
            tasks.forEach(task -> workers.await(task, Long.MAX_VALUE, () -> {}));
        }
    }

    private void waitForStorage(Runnable read) {
        enter(Phase.WRITE);
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        try {
            if (takesTurns) {
                context.environment().await(lastTurn.getAndSet(turn), Long.MAX_VALUE);
            }
            read.run();
        } finally {
            turn.complete(true);
        }
        enter(Phase.PACK);
    }

    private void enter(Phase phase) {
        if (Thread.currentThread().equals(caller)) {
            context.meter().enter(phase);
        }
    }
}
