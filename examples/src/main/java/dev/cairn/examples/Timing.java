package dev.cairn.examples;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Due;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say when to checkpoint. */
final class Timing {
    private static final Pattern TIME = Pattern.compile("([0-9]{1,9}(?:\\.[0-9]+)?)([smhd])");
    private static final Map<String, Integer> SECONDS = Map.of("s", 1, "m", 60, "h", 3_600, "d", 86_400);

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            converter = PositiveTime.class,
            description = "Commit after so much wall time, such as 90s, 30m, 1.5h or 2d.")
    @Nullable
    Duration interval;

    @Option(
            names = "--mtbf",
            paramLabel = "TIME",
            converter = PositiveTime.class,
            description = "Commit at the best interval for this mean time between failures.")
    @Nullable
    Duration mtbf;

    @Option(
            names = "--deadline",
            paramLabel = "END",
            converter = End.class,
            description =
                    "Commit and stop before a TIME from now, a date such as 2030-01-31T18:00Z, or the end of the job if END is slurm.")
    @Nullable
    Deadline deadline;

    @Option(
            names = "--margin",
            paramLabel = "TIME",
            converter = Time.class,
            description = "What to leave before the deadline (2s).")
    Duration margin = Duration.ofSeconds(2);

    @Option(names = "--signals", description = "Commit on SIGUSR1 to any rank; commit and stop on SIGTERM.")
    boolean signals;

    @Option(
            names = "--trigger-files",
            description = "Commit when DIR/CHECKPOINT appears; commit and stop when DIR/STOP does.")
    boolean triggerFiles;

    CheckpointPolicy policy() {
        CheckpointPolicy policy = CheckpointPolicy.never();
        if (interval != null) {
            policy = policy.or(CheckpointPolicy.every(interval));
        }
        if (mtbf != null) {
            policy = policy.or(CheckpointPolicy.youngDaly(mtbf));
        }
        if (deadline != null) {
            policy = policy.or(deadline.withMargin(margin));
        }
        if (signals) {
            policy = policy.or(CheckpointPolicy.onSignal("USR1", Due.CHECKPOINT))
                    .or(CheckpointPolicy.onSignal("TERM", Due.CHECKPOINT_AND_STOP));
        }
        if (triggerFiles) {
            policy = policy.or(CheckpointPolicy.onFile(Path.of("CHECKPOINT"), Due.CHECKPOINT))
                    .or(CheckpointPolicy.onFile(Path.of("STOP"), Due.CHECKPOINT_AND_STOP));
        }
        return policy;
    }

    interface Deadline {
        CheckpointPolicy withMargin(Duration margin);
    }

    static final class Time implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Matcher time = TIME.matcher(text);
            if (!time.matches()) {
                throw new TypeConversionException("'" + text + "' is not a time such as 90s, 30m, 1.5h or 2d");
            }
            double seconds = Double.parseDouble(time.group(1)) * Objects.requireNonNull(SECONDS.get(time.group(2)));
            return Duration.ofMillis(Math.round(1000 * seconds));
        }
    }

    static final class PositiveTime implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Duration time = new Time().convert(text);
            if (time.isZero()) {
                throw new TypeConversionException("'" + text + "' is under a millisecond");
            }
            return time;
        }
    }

    static final class End implements ITypeConverter<Deadline> {
        @Override
        public Deadline convert(String text) {
            if (text.equals("slurm")) {
                return CheckpointPolicy::beforeSlurmJobEnds;
            }
            try {
                Instant end = TIME.matcher(text).matches()
                        ? Instant.now().plus(new Time().convert(text))
                        : OffsetDateTime.parse(text).toInstant();
                return margin -> CheckpointPolicy.before(end, margin);
            } catch (DateTimeParseException e) {
                throw new TypeConversionException(
                        "'" + text + "' is not slurm, a time such as 30m, or a date such as 2030-01-31T18:00Z");
            }
        }
    }
}
