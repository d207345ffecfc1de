package dev.cairn.session.simulation;

import java.util.SplittableRandom;

/**
 * Draws the faults and delays of one job. Each operation has a chance of each fault, so nothing here depends on how many
 * operations Cairn makes, or in what order.
 */
final class Faults {
    private static final long MICROSECOND = 1_000;
    private static final long MILLISECOND = 1_000_000;

    private final Job job;
    private final SplittableRandom random;
    private final double[] chances = new double[Fault.values().length];

    /** Single ranks may be suspended for so long in all before a timeout would be right. */
    private long tolerableNanos = Job.TIMEOUT_NANOS / 2;

    private long fullUntil = -1;

    /** When a fault last fired that may fail a call. */
    long lastHarmAt = -1;

    /** A rank was lost, or suspended for so long that the others may take it for lost. */
    boolean rankMissed;

    boolean powerLost;

    /** For how long ranks were suspended, in all. */
    long suspendedNanos;

    /** Each job has only some kinds, so that the rare effects of one are not always hidden by another. */
    Faults(Job job, boolean calm) {
        this.job = job;
        random = job.random;
        if (!calm) {
            // More ranks make more operations, and a job should get some way before it is struck.
            double scale = 3.0 / (1 + job.program.ranks());
            enable(Fault.REORDERED_MESSAGE, 0.8, 1);
            enable(Fault.SHORT_IO, 0.85, 0.4);
            enable(Fault.INTERRUPT, 0.5, 0.004 * scale);
            enable(Fault.SUSPENDED_RANK, 0.6, 0.003 * scale);
            enable(Fault.FAILED_IO, 0.65, 0.004 * scale);
            enable(Fault.LOST_REQUEST, 0.8, 0.02);
            enable(Fault.FULL_DISK, 0.65, 0.03 * scale);
            enable(Fault.CALLBACK_ERROR, 0.65, 0.08 * scale);
            enable(Fault.LOST_RANK, 0.7, 0.002 * scale);
            enable(Fault.POWER_LOSS, 0.4, 0.001 * scale);
        }
    }

    private void enable(Fault fault, double share, double chance) {
        chances[fault.ordinal()] = random.nextDouble() < share ? chance * Math.pow(3, random.nextDouble(-1, 1)) : 0;
    }

    boolean has(Fault fault) {
        return chances[fault.ordinal()] > 0;
    }

    boolean draw(Host host, Fault fault, int weight) {
        return has(fault) && !host.lost && random.nextDouble() < weight * chances[fault.ordinal()];
    }

    boolean fires(Host host, Fault fault, int weight) {
        boolean fires = draw(host, fault, weight);
        if (fires) {
            fired(host, fault);
        }
        return fires;
    }

    void fired(Host host, Fault fault) {
        job.counts.add(fault);
        host.log("FAULT", fault, 0);
    }

    void firedHarmful(Host host, Fault fault) {
        fired(host, fault);
        lastHarmAt = job.scheduler.now();
    }

    /** Whether a file operation is to fail. It has not fired until the caller says so. */
    boolean fails(Host host, int weight) {
        return draw(host, Fault.FAILED_IO, weight);
    }

    boolean isDiskFull(Host host) {
        long now = job.scheduler.now();
        if (now > fullUntil && fires(host, Fault.FULL_DISK, 1)) {
            fullUntil = now + delay();
        }
        if (now <= fullUntil) {
            lastHarmAt = now;
        }
        return now <= fullUntil;
    }

    /** Runs in a callback whose failure fails the call. */
    void inCallback(Host host, String name) {
        strike(host, 2);
        pause(host, false);
        if (draw(host, Fault.CALLBACK_ERROR, 1)) {
            firedHarmful(host, Fault.CALLBACK_ERROR);
            host.callbackFailedAt = host.runningNanos();
            throw new InjectedError(name);
        }
    }

    /** Draws the faults that can come at any moment. It lets no other task run. */
    void strike(Host host, int weight) {
        if (!host.returned && Worker.currentTask().name.equals(Job.MAIN) && fires(host, Fault.INTERRUPT, weight)) {
            host.interrupted = true;
            Thread.currentThread().interrupt();
        }
        if (fires(host, Fault.SUSPENDED_RANK, weight)) {
            suspend(host);
        }
        if (fires(host, Fault.LOST_RANK, weight)) {
            rankMissed = true;
            host.lose();
            if (random.nextBoolean()) {
                // The launcher notices, and ends the job.
                job.scheduler.start(host, "launcher", delay(), job::kill);
            }
            job.killIfOnlyLostRanksAreAwaited();
        }
        if (fires(host, Fault.POWER_LOSS, weight)) {
            rankMissed = true;
            powerLost = true;
            job.kill();
        }
    }

    private void suspend(Host host) {
        int kind = random.nextInt(8);
        long nanos = random.nextLong(
                kind < 2 && suspendedNanos < 4 * Job.TIMEOUT_NANOS
                        ? 2 * Job.TIMEOUT_NANOS
                        : kind < 5 ? Job.TIMEOUT_NANOS / 2 : 100 * MILLISECOND);
        suspendedNanos += nanos;
        if (kind == 0) {
            // A job that is suspended as a whole goes on, though each rank counts one step of its wait.
            job.hosts.forEach(each -> each.suspend(nanos));
            tolerableNanos -= Math.min(nanos, 300 * MILLISECOND);
        } else {
            host.suspend(nanos);
            tolerableNanos -= nanos;
        }
        rankMissed |= tolerableNanos < 0;
    }

    /** Lets an operation take time. Most quick ones take none, since a change of task is costly. */
    void pause(Host host, boolean slow) {
        if (host.resumesAt > job.scheduler.now() || random.nextInt(slow ? 2 : 8) == 0) {
            job.scheduler.sleep(delay(), null);
        }
    }

    /** From 10 µs to 10 ms, with every order of magnitude as likely. */
    long delay() {
        return random.nextLong(10 * MICROSECOND, (20 * MICROSECOND) << random.nextInt(10));
    }

    long latency() {
        if (!has(Fault.REORDERED_MESSAGE)) {
            return 50 * MICROSECOND;
        }
        // Now and then a message is overtaken by whole exchanges between other ranks.
        return random.nextInt(50) == 0 ? 20 * delay() : delay();
    }
}
