package dev.cairn.session.simulation;

import dev.cairn.api.internal.Environment;
import dev.cairn.mpi.internal.Endpoint;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** The process of one rank: its clock, ids and threads, and whether it still runs. */
final class Host implements Environment {
    private static final Instant EPOCH = Instant.parse("2030-01-01T00:00:00Z");

    final Job job;
    final int rank;
    final SimulatedTransport transport;
    final Endpoint endpoint;

    /** The clocks of hosts have nothing in common, and may overflow. */
    private final long clockOffset;

    /** A lost rank runs on so that its threads end, but it reaches neither disk nor network, and is not judged. */
    boolean lost;

    boolean returned;
    boolean interrupted;
    long resumesAt;

    /** In {@link #runningNanos}, if a callback of the present call has failed; else negative. */
    long callbackFailedAt = -1;

    private long suspendedNanos;
    int openFiles;

    Host(Job job, int rank) {
        this.job = job;
        this.rank = rank;
        clockOffset = job.random.nextInt(8) == 0 ? Long.MAX_VALUE - job.random.nextInt(1 << 24) : job.random.nextLong();
        transport = new SimulatedTransport(this);
        endpoint = new Endpoint(transport);
    }

    static Host current() {
        return Worker.currentTask().host;
    }

    /** The simulated time, without that for which this rank was suspended. */
    long runningNanos() {
        long now = job.scheduler.now();
        return now - suspendedNanos + Math.max(0, resumesAt - now);
    }

    void suspend(long nanos) {
        resumesAt = Math.max(resumesAt, job.scheduler.now()) + nanos;
        suspendedNanos += nanos;
    }

    boolean wasSuspended() {
        return suspendedNanos > 0;
    }

    void lose() {
        lost = true;
        job.scheduler.wake(this, job.scheduler.now());
    }

    void log(String event, Object subject, long number) {
        job.trace.add(job.scheduler.now(), rank, event, subject, number);
    }

    @Override
    public long nanoTime() {
        return job.scheduler.now() + clockOffset;
    }

    @Override
    public Instant now() {
        return EPOCH.plusNanos(job.scheduler.now());
    }

    @Override
    public UUID newId() {
        return new UUID(job.random.nextLong(), job.random.nextLong());
    }

    @Override
    public void start(String name, boolean daemon, Runnable task) {
        log("starts", name, 0);
        job.scheduler.start(this, name, job.faults.delay(), task);
    }

    @Override
    public boolean await(CompletableFuture<?> task, long nanos) {
        if (!task.isDone()) {
            job.scheduler.sleep(nanos, task);
        }
        return task.isDone();
    }
}
