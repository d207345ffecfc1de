package dev.cairn.api;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * When {@link Session#checkpointDue()} asks for a checkpoint. A policy is an immutable value, and all calls are local.
 *
 * <pre>{@code
 * Cairn.builder().checkpointWhen(
 *         every(Duration.ofMinutes(30)).or(beforeSlurmJobEnds()).or(onSignal("USR1", Due.CHECKPOINT)))
 * }</pre>
 *
 * <p>The factories throw {@link IllegalArgumentException} for a value that cannot work.
 */
public sealed interface CheckpointPolicy {
    /** The time that a deadline leaves for the job to end in, unless another is given. */
    Duration DEFAULT_MARGIN = Duration.ofSeconds(30);

    /** Asks for nothing. */
    static CheckpointPolicy never() {
        return new AnyOf(List.of());
    }

    /** Asks once this much wall time has passed since the session opened, or since its last commit returned. */
    static CheckpointPolicy every(Duration interval) {
        return new Every(interval);
    }

    /**
     * Asks at the interval that loses the least time to commits and failures together, by Daly's refinement of Young's
     * formula. The cost of a commit is the time for which recent ones blocked the application.
     *
     * @param meanTimeBetweenFailures that of the whole job, not of one node
     */
    static CheckpointPolicy youngDaly(Duration meanTimeBetweenFailures) {
        return new YoungDaly(meanTimeBetweenFailures);
    }

    /** {@link #before(Instant, Duration)} with the {@link #DEFAULT_MARGIN}. */
    static CheckpointPolicy before(Instant deadline) {
        return before(deadline, DEFAULT_MARGIN);
    }

    /**
     * Asks to checkpoint and stop when one more step and a commit might not end {@code margin} before the deadline. If
     * the session has made no commit in half of its time, it asks for one, to learn how long that takes.
     */
    static CheckpointPolicy before(Instant deadline, Duration margin) {
        return new Deadline(deadline, margin);
    }

    /** {@link #beforeSlurmJobEnds(Duration)} with the {@link #DEFAULT_MARGIN}. */
    static CheckpointPolicy beforeSlurmJobEnds() {
        return beforeSlurmJobEnds(DEFAULT_MARGIN);
    }

    /**
     * {@link #before(Instant, Duration)} the end of the Slurm job. Rank 0 asks {@code squeue} as the session opens and
     * about every 30 s, and so follows a time limit that is changed. Without an answer it goes by
     * {@code SLURM_JOB_END_TIME}. If it has neither, the session warns as it opens, and this policy asks for nothing.
     */
    static CheckpointPolicy beforeSlurmJobEnds(Duration margin) {
        return new SlurmDeadline(margin);
    }

    /**
     * Gives {@code answer} when a signal reaches any rank. While a session is open, the signal does nothing else.
     * USR1, ALRM and XCPU are caught from the time that the factory is built, and kept for its first session.
     *
     * @param signal USR1, TERM, INT, HUP, ALRM, URG or XCPU, with or without "SIG"
     */
    static CheckpointPolicy onSignal(String signal, Due answer) {
        return new OnSignal(signal, answer);
    }

    /**
     * Gives {@code answer} when a file appears, and deletes the file. Rank 0 looks for it at most once a second.
     *
     * @param file if relative, it is in the directory of the checkpoints
     */
    static CheckpointPolicy onFile(Path file, Due answer) {
        return new OnFile(file, answer);
    }

    /** Asks whenever this policy or the other does. The more urgent answer wins. */
    default CheckpointPolicy or(CheckpointPolicy other) {
        return new AnyOf(List.of(this, other));
    }

    /** What {@link #every} makes. */
    record Every(Duration interval) implements CheckpointPolicy {
        /** Checks the interval. */
        public Every {
            requirePositive(interval, "The interval between checkpoints");
        }
    }

    /** What {@link #youngDaly} makes. */
    record YoungDaly(Duration meanTimeBetweenFailures) implements CheckpointPolicy {
        /** Checks the time. */
        public YoungDaly {
            requirePositive(meanTimeBetweenFailures, "The mean time between failures");
        }
    }

    /** What {@link #before} makes. */
    record Deadline(Instant end, Duration margin) implements CheckpointPolicy {
        /** Checks the margin. */
        public Deadline {
            Objects.requireNonNull(end, "deadline");
            requireMargin(margin);
        }
    }

    /** What {@link #beforeSlurmJobEnds} makes. */
    record SlurmDeadline(Duration margin) implements CheckpointPolicy {
        /** Checks the margin. */
        public SlurmDeadline {
            requireMargin(margin);
        }
    }

    /** What {@link #onSignal} makes. The name has no "SIG". */
    record OnSignal(String signal, Due answer) implements CheckpointPolicy {
        private static final List<String> FREE = List.of("USR1", "TERM", "INT", "HUP", "ALRM", "URG", "XCPU");

        /** Checks that the JVM can spare the signal. */
        public OnSignal {
            String given = signal;
            signal = signal.toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
            if (!FREE.contains(signal)) {
                String reason = signal.equals("USR2") ? ", with which the JVM suspends its threads" : "";
                throw new IllegalArgumentException(
                        "Cairn cannot handle the signal '" + given + "'" + reason + "; choose one of " + FREE);
            }
            requireRequest(answer);
        }
    }

    /** What {@link #onFile} makes. */
    record OnFile(Path file, Due answer) implements CheckpointPolicy {
        /** Checks that the path names a file. */
        public OnFile {
            if (List.of("", ".", "..").contains(Objects.toString(file.getFileName(), ""))) {
                throw new IllegalArgumentException("The trigger '" + file + "' is a directory; name a file in it");
            }
            requireRequest(answer);
        }
    }

    /** What {@link #or} makes. None of its parts is itself an {@code AnyOf}. */
    record AnyOf(List<CheckpointPolicy> parts) implements CheckpointPolicy {
        /** Flattens and copies the parts. */
        public AnyOf {
            parts = parts.stream()
                    .flatMap(part -> Objects.requireNonNull(part, "policy") instanceof AnyOf any
                            ? any.parts().stream()
                            : Stream.of(part))
                    .distinct()
                    .toList();
        }
    }

    private static void requirePositive(Duration time, String what) {
        if (time.isNegative() || time.isZero()) {
            throw new IllegalArgumentException(what + " must be positive, not " + time);
        }
    }

    private static void requireMargin(Duration margin) {
        if (margin.isNegative()) {
            throw new IllegalArgumentException("The margin before a deadline must be zero or more, not " + margin);
        }
    }

    private static void requireRequest(Due answer) {
        if (!answer.checkpoint()) {
            throw new IllegalArgumentException(
                    "A signal or a file must ask for CHECKPOINT or CHECKPOINT_AND_STOP, not NO");
        }
    }
}
