package dev.cairn.mpi;

import dev.cairn.api.CairnException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.Interrupts;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.mpi.internal.RunningClock;
import dev.cairn.mpi.internal.TaskScope;
import dev.cairn.mpi.internal.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;

/** One run of a task on threads. */
final class ThreadRanks {
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration AFTER_INTERRUPT = Duration.ofSeconds(1);
    private static final int MAX_SUPPRESSED = 3;

    private final List<Transport> transports;
    private final List<Thread> threads = new ArrayList<>();

    /** Earliest first. */
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

    private final CountDownLatch running;
    private final CountDownLatch endOrTrouble = new CountDownLatch(1);

    ThreadRanks(List<Transport> transports, RankTask task) {
        this.transports = transports;
        running = new CountDownLatch(transports.size());
        for (Transport transport : transports) {
            Thread thread = new Thread(() -> runRank(transport, task), "cairn-rank-" + transport.rank());
            thread.setDaemon(true);
            threads.add(thread);
        }
    }

    void run() {
        try {
            threads.forEach(Thread::start);
            endOrTrouble.await();
        } catch (InterruptedException e) {
            throw passOn(e);
        } catch (OutOfMemoryError tooManyThreads) {
            giveUp();
            throw tooManyThreads;
        }
        boolean allEnded = awaitEnd(GRACE);
        // What giving up causes is no root cause.
        List<Throwable> seen = new ArrayList<>(failures);
        if (!allEnded) {
            seen.add(stuck());
            giveUp();
            awaitEnd(AFTER_INTERRUPT);
        }
        if (!seen.isEmpty()) {
            throw Failures.unchecked(rootCause(seen));
        }
    }

    /** Interrupts the ranks, and leaves them a moment to save their state and end. */
    private CairnException passOn(InterruptedException interrupt) {
        threads.forEach(Thread::interrupt);
        if (!awaitEnd(GRACE)) {
            giveUp();
        }
        Thread.currentThread().interrupt();
        CairnException thrown =
                new CairnException("Interrupted while the ranks ran; they have been interrupted too.", interrupt);
        failures.stream().limit(MAX_SUPPRESSED).forEach(thrown::addSuppressed);
        return thrown;
    }

    /** An interrupt ends the task's own waits, but not Cairn's. */
    private void giveUp() {
        transports.forEach(Transport::abandon);
        threads.forEach(Thread::interrupt);
    }

    private void runRank(Transport transport, RankTask task) {
        boolean clean = false;
        TaskScope scope = new TaskScope(transport.rank(), transport.size());
        try {
            scope.includeThread();
            Endpoint endpoint = new Endpoint(transport);
            Throwable failure = endpoint.finish(Failures.of(task, endpoint.world()));
            if (failure != null) {
                failures.add(failure);
                endOrTrouble.countDown();
            }
            clean = endpoint.leave(failure);
        } catch (RuntimeException | Error e) {
            failures.add(e);
        } finally {
            scope.close();
            running.countDown();
            if (!clean || running.getCount() == 0) {
                endOrTrouble.countDown();
            }
        }
    }

    private boolean awaitEnd(Duration limit) {
        return Interrupts.deferDuring(() -> {
            try {
                return RunningClock.await(limit, running::await);
            } catch (InterruptedException impatient) {
                Thread.currentThread().interrupt();
                return running.getCount() == 0;
            }
        });
    }

    private static RankFailureException stuck() {
        return new RankFailureException("Some ranks were still running " + GRACE.toSeconds()
                + " s after another had failed or given up, and have been interrupted.");
    }

    /** One rank's failure makes others throw these two types, so any other type is the likelier cause. */
    private static Throwable rootCause(List<Throwable> failures) {
        Throwable root = failures.stream()
                .filter(e -> !(e instanceof RankFailureException || e instanceof TransactionException))
                .findFirst()
                .orElse(failures.get(0));
        failures.stream()
                .distinct()
                .filter(other -> !other.equals(root))
                .limit(MAX_SUPPRESSED)
                .forEach(root::addSuppressed);
        return root;
    }
}
