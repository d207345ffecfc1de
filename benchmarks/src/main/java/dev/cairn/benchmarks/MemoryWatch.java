package dev.cairn.benchmarks;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Samples the live heap and the direct buffers during some work, with a full collection before each sample. */
final class MemoryWatch {
    private static final long PAUSE_NANOS = 40_000_000;

    private MemoryWatch() {}

    /** The most bytes that were in use, less the heap that is in use afterwards. */
    static long peakBeyondResult(Supplier<?> work) {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Long> peak = CompletableFuture.supplyAsync(() -> {
            long most = 0;
            while (!done.get()) {
                most = Math.max(most, liveHeap() + directBuffers());
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            return most;
        });
        Object result = work.get();
        try {
            done.set(true);
            return peak.join() - liveHeap();
        } finally {
            Reference.reachabilityFence(result);
        }
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    private static long directBuffers() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
    }
}
