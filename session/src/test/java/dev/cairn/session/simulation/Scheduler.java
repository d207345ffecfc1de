package dev.cairn.session.simulation;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Runs the tasks of one job, one at a time, in simulated time. The task that is due first runs until it sleeps. */
final class Scheduler {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long MAX_SIMULATED_NANOS = TimeUnit.MINUTES.toNanos(10);
    private static final long MAX_REAL_SECONDS = 60;

    /** A thread of a rank. */
    final class Task {
        final Host host;
        final String name;
        private final Runnable body;
        private final Worker worker = Worker.take(this);
        private long dueAt;
        private CompletableFuture<?> awaited;

        /** The task has seen the messages that had arrived by then. */
        long lookedAt = now;

        boolean awaitsMessage;

        private Task(Host host, String name, Runnable body) {
            this.host = host;
            this.name = name;
            this.body = body;
        }

        void run() {
            try {
                body.run();
            } catch (RuntimeException | Error e) {
                trace.violation("The task " + this + " threw " + e, e);
            }
            tasks.remove(this);
            Task next = pick();
            if (next != null) {
                next.worker.giveTurn();
            }
        }

        @Override
        public String toString() {
            return name + " of rank " + host.rank;
        }
    }

    private final SplittableRandom random;
    private final Trace trace;
    private final boolean checksAllMonitors;
    private final List<Task> tasks = new ArrayList<>();
    private final List<Worker> workers = new ArrayList<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile Task running;
    private long now;

    Scheduler(SplittableRandom random, Trace trace, boolean checksAllMonitors) {
        this.random = random;
        this.trace = trace;
        this.checksAllMonitors = checksAllMonitors;
    }

    long now() {
        return now;
    }

    void start(Host host, String name, long delay, Runnable body) {
        Task task = new Task(host, name, body);
        task.dueAt = now + delay;
        tasks.add(task);
        workers.add(task.worker);
    }

    List<Task> tasksOf(Host host) {
        return tasks.stream().filter(task -> task.host == host).toList();
    }

    /** Returns when all tasks have ended, or throws if they never will. */
    void run() {
        pick().worker.giveTurn();
        try {
            if (!ended.await(MAX_REAL_SECONDS, TimeUnit.SECONDS)) {
                trace.violation("A task spins, or blocks outside the simulation", stackOf(running));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        trace.throwViolation();
        workers.forEach(Worker::release);
    }

    /** Ends the waits for a message on this host by then. */
    void wake(Host host, long time) {
        for (Task task : tasks) {
            if (task.host == host && task.awaitsMessage) {
                task.dueAt = Math.min(task.dueAt, time);
            }
        }
    }

    /** Lets other tasks run for so long, or until {@code awaited}, which may be null, is done. */
    void sleep(long nanos, CompletableFuture<?> awaited) {
        Task task = running;
        task.dueAt = nanos > MAX_SIMULATED_NANOS ? NEVER : now + Math.max(1, nanos);
        task.awaited = awaited;
        Task next = pick();
        if (next != task) {
            if (holdsMonitor(task)) {
                trace.violation("The task " + task + " waits while it holds a monitor", stackOf(task));
            }
            if (next != null) {
                next.worker.giveTurn();
            }
            task.worker.awaitTurn();
        }
    }

    /** Asking the JVM for all monitors stops it for a moment, which is too slow for every seed. */
    private boolean holdsMonitor(Task task) {
        if (checksAllMonitors) {
            long[] id = {task.worker.getId()};
            return ManagementFactory.getThreadMXBean()
                            .getThreadInfo(id, true, false)[0]
                            .getLockedMonitors()
                            .length
                    > 0;
        }
        return Thread.holdsLock(task.host.endpoint);
    }

    /** Advances the clock to the next task. If there is none, the job has ended. */
    private Task pick() {
        Task next = null;
        long first = NEVER;
        int ties = 0;
        for (Task task : tasks) {
            boolean ready = task.awaited != null && task.awaited.isDone();
            long due = Math.max(ready ? now : task.dueAt, task.host.resumesAt);
            ties = due < first ? 1 : due == first ? ties + 1 : ties;
            if (due < first || (due == first && random.nextInt(ties) == 0)) {
                first = due;
                next = task;
            }
        }
        if (first > MAX_SIMULATED_NANOS) {
            if (!tasks.isEmpty()) {
                trace.violation("These tasks wait for ever: " + tasks, stackOf(tasks.get(0)));
            }
            ended.countDown();
            return null;
        }
        now = Math.max(now, first);
        running = next;
        return next;
    }

    private static Throwable stackOf(Task task) {
        Throwable stack = new Throwable("The stack of " + task);
        stack.setStackTrace(task.worker.getStackTrace());
        return stack;
    }
}
