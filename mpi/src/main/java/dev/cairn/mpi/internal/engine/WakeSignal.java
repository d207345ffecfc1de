package dev.cairn.mpi.internal.engine;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Lets threads sleep until there is news. Each sees every signal since its last wait, so none misses one. */
final class WakeSignal {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition signalled = lock.newCondition();

    @SuppressWarnings("ThreadLocalUsage") // One thread may wait on several of these.
    private final ThreadLocal<long[]> seen = ThreadLocal.withInitial(() -> new long[1]);

    private long signals;

    void signal() {
        lock.lock();
        try {
            signals++;
            signalled.signalAll();
        } finally {
            lock.unlock();
        }
    }

    void await(long nanos) {
        long[] last = seen.get();
        lock.lock();
        try {
            long left = nanos;
            while (signals == last[0] && left > 0) {
                left = signalled.awaitNanos(left);
            }
            last[0] = signals;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            lock.unlock();
        }
    }
}
