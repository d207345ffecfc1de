package dev.cairn.mpi.internal.engine;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Lets threads sleep until there is news. Each hears every ring since its last wait, so none misses one. */
final class Doorbell {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition rung = lock.newCondition();

    @SuppressWarnings("ThreadLocalUsage") // One thread may wait at several bells.
    private final ThreadLocal<long[]> heard = ThreadLocal.withInitial(() -> new long[1]);

    private long rings;

    void ring() {
        lock.lock();
        try {
            rings++;
            rung.signalAll();
        } finally {
            lock.unlock();
        }
    }

    void await(long nanos) {
        long[] last = heard.get();
        lock.lock();
        try {
            long left = nanos;
            while (rings == last[0] && left > 0) {
                left = rung.awaitNanos(left);
            }
            last[0] = rings;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            lock.unlock();
        }
    }
}
