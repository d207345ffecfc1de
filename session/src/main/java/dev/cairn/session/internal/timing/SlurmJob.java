package dev.cairn.session.internal.timing;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The end of the Slurm job that this process is in. A thread follows it, since the time limit can be changed. */
final class SlurmJob implements AutoCloseable {
    private static final String END_VARIABLE = "SLURM_JOB_END_TIME";
    /** All ranks wait for the first answer. */
    private static final Duration FIRST_ANSWER = Duration.ofSeconds(3);

    private static final Duration LATER_ANSWER = Duration.ofSeconds(20);
    private static final double SHORTEST_PAUSE_SECONDS = 5;
    private static final double LONGEST_PAUSE_SECONDS = 30;
    /** A busy controller misses a query now and then. */
    private static final int FAILURES_TO_WARN = 3;

    private final Host host;
    private final Duration margin;
    private final Consumer<String> warnings;
    /** Kept for the session's thread, on which listeners expect them. */
    private final Queue<String> laterWarnings = new ConcurrentLinkedQueue<>();

    private volatile Instant end = Squeue.NEVER;
    private @Nullable Thread follower;

    /** Learns the end, or warns that it cannot, before it returns. */
    SlurmJob(Host host, Duration margin, Consumer<String> warnings) {
        this.host = host;
        this.margin = margin;
        this.warnings = warnings;
        start();
    }

    /** The last end that was learnt, or {@link Squeue#NEVER}. It never waits, and gives the warnings that are due. */
    Instant end() {
        for (String warning = laterWarnings.poll(); warning != null; warning = laterWarnings.poll()) {
            warnings.accept(warning);
        }
        return end;
    }

    private void start() {
        String value = host.variable(END_VARIABLE);
        Optional<Instant> given = Optional.ofNullable(value).map(String::strip).flatMap(Squeue::epochSeconds);
        end = given.orElse(Squeue.NEVER);
        String id = id();
        Optional<String> failure = id == null ? Optional.of("SLURM_JOB_ID is not set") : ask(id, FIRST_ANSWER);
        if (failure.isPresent() && given.isEmpty()) {
            String problem = value == null ? "is not set" : "is '" + value + "', not a time in seconds since 1970";
            warnings.accept("Cairn cannot ask Slurm (" + failure.get() + ") and " + END_VARIABLE + " " + problem
                    + ", so it does not know when the job ends and will not stop before that. Run in a job in which"
                    + " squeue works on rank 0's host, set that variable, or give the time to CheckpointPolicy.before");
        } else if (failure.isPresent() && id != null) {
            warnings.accept(cannotFollow(failure.get(), end + ", from " + END_VARIABLE));
        }
        if (id != null) {
            follower = new Thread(() -> keepAsking(id, failure.isPresent()), "cairn-slurm-job-end");
            follower.setDaemon(true);
            follower.start();
        }
    }

    /** The plain id of one task of an array is also that of the whole array. */
    private @Nullable String id() {
        String array = host.variable("SLURM_ARRAY_JOB_ID");
        String task = host.variable("SLURM_ARRAY_TASK_ID");
        String id = array != null && task != null ? array + "_" + task : host.variable("SLURM_JOB_ID");
        return id == null || id.isBlank() ? null : id;
    }

    private void keepAsking(String id, boolean warned) {
        long failures = warned ? FAILURES_TO_WARN : 0;
        while (pause()) {
            Optional<String> failure = ask(id, LATER_ANSWER);
            failures = failure.isPresent() ? failures + 1 : 0;
            if (failures == FAILURES_TO_WARN) {
                String known = end.equals(Squeue.NEVER) ? "no deadline" : end.toString();
                laterWarnings.add(cannotFollow(failure.orElseThrow(), known));
            }
        }
    }

    /** Returns what went wrong, if anything did. */
    private Optional<String> ask(String id, Duration limit) {
        try {
            end = host.squeue().endOf(id, limit);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.of("the wait for squeue was interrupted");
        }
    }

    /** Shorter near the deadline, so that a limit that is raised late is still seen. Returns false once closed. */
    private boolean pause() {
        double left = end.getEpochSecond() - host.now().getEpochSecond() - Host.secondsOf(margin);
        double seconds = left < 0 ? LONGEST_PAUSE_SECONDS : Math.min(LONGEST_PAUSE_SECONDS, left / 4);
        try {
            host.sleep(Math.max(SHORTEST_PAUSE_SECONDS, seconds));
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    private static String cannotFollow(String failure, String known) {
        return "Cairn cannot ask Slurm when the job ends (" + failure + "). Until it can, it goes by " + known
                + ", and will miss a change of the time limit. Check that squeue works on rank 0's host";
    }

    /** Ends the thread, and a query that is under way. */
    @Override
    public void close() {
        if (follower != null) {
            follower.interrupt();
        }
    }
}
