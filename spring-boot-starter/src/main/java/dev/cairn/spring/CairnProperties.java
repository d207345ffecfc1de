package dev.cairn.spring;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Compression;
import dev.cairn.api.Due;
import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Parts;
import dev.cairn.api.Slip;
import dev.cairn.session.Cairn;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * The {@code cairn.*} properties. Paths are text, because Spring would look a relative {@code Path} up on the class path.
 *
 * @param enabled Whether to configure Cairn at all.
 * @param directory Directory of the default run; each named run is a subdirectory. This or cairn.location is required, unless the application only watches.
 * @param location The same as a URI, such as s3://bucket/runs, which needs cairn-s3.
 * @param strict Whether a slip that would lose state is an error. By default it gives a warning.
 * @param allow The paths at which each slip is meant, or the word everywhere. There it gives no warning, pin or error.
 * @param keepLast Number of checkpoints to keep in each run. By default all are kept.
 * @param keepEvery Also keep each checkpoint whose sequence is a multiple of this number.
 * @param timeout How long a collective call waits for a rank that is absent or silent.
 * @param alignment Size of the blocks of a file that each have one writer: the page size on NFS, the stripe size on Lustre.
 * @param parts Write each checkpoint in parts: per-host, per-rank or a number. By default it is one file.
 * @param incremental Whether a commit leaves out the chunks that have not changed. It implies parts, by default per-host.
 * @param scan Packages whose mappings are checked at start-up. By default the application's; empty for none.
 * @param trace Directory in which to save a trace of each commit and load.
 * @param compression How arrays are compressed unless they say otherwise: none, deflate or zstd, with a level as in zstd:3.
 * @param compressionByPath How the array at a path, or all arrays below a group, are compressed. Put each path in brackets.
 * @param threads Most threads that one rank uses in a commit or a load. By default, its share of the host's processors.
 * @param compressionThreads Most threads of one rank in a commit that compresses, within cairn.threads.
 * @param async Whether a transactional method returns once the state is copied, before its checkpoint is durable.
 * @param asyncBudget Off-heap memory for the copy that an asynchronous commit makes on one rank. By default, half of the largest heap.
 * @param lockTimeout How long a thread waits for a run that another thread is using.
 * @param checkpointOnShutdown Whether a graceful shutdown commits a last checkpoint of the default run.
 */
@ConfigurationProperties("cairn")
record CairnProperties(
        @DefaultValue("true") boolean enabled,
        @Nullable String directory,
        @Nullable String location,
        @DefaultValue("false") boolean strict,
        @DefaultValue Map<Slip, List<String>> allow,
        @Nullable Integer keepLast,
        @Nullable Integer keepEvery,

        @DefaultValue("1h") @DurationUnit(ChronoUnit.SECONDS)
        Duration timeout,

        @DefaultValue("64KB") DataSize alignment,
        @Nullable String parts,
        @DefaultValue("false") boolean incremental,
        @Nullable List<String> scan,
        @Nullable String trace,
        @DefaultValue("none") String compression,
        @DefaultValue Map<String, String> compressionByPath,
        @Nullable Integer threads,
        @Nullable Integer compressionThreads,
        @DefaultValue("false") boolean async,
        @Nullable DataSize asyncBudget,
        @DefaultValue CheckpointWhen due,

        @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS)
        Duration lockTimeout,

        @DefaultValue("false") boolean checkpointOnShutdown,
        @DefaultValue Watch watch,
        @DefaultValue Health health) {

    CairnProperties {
        requirePositive("lock-timeout", lockTimeout);
    }

    /** Passes on the builder's settings, one a line. The directory and the scan belong to {@link Factories}. */
    void applyTo(Cairn.Builder builder) {
        set("allow", slips(), slips -> slips.applyTo(builder));
        set("keep-last", keepLast, builder::keepLast);
        set("keep-every", keepEvery, builder::keepEvery);
        set("timeout", timeout, builder::timeout);
        set("alignment", alignment, size -> builder.alignment(size.toBytes()));
        set("parts", parts, text -> builder.parts(Parts.of(text)));
        if (incremental) {
            builder.incremental();
        }
        set("trace", trace, text -> builder.trace(path("trace", text)));
        set("compression", compression, text -> builder.compression(Compression.of(text)));
        set(
                "compression-by-path",
                compressionByPath,
                all -> all.forEach((path, text) -> builder.compression(path, Compression.of(text))));
        set("threads", threads, builder::threads);
        set("compression-threads", compressionThreads, builder::compressionThreads);
        set("async-budget", asyncBudget, size -> builder.asyncBudget(size.toBytes()));
        due.applyTo(builder);
    }

    Slips slips() {
        return new Slips(strict, allow);
    }

    /** Where the default run is. */
    Optional<URI> root() {
        if (directory != null && location != null) {
            throw invalid("location", "Set either it or cairn.directory");
        }
        if (directory != null && isInBucket(directory)) {
            throw invalid("directory", "It takes no bucket; set cairn.location instead");
        }
        return directory != null
                ? Optional.of(path("directory", directory).toUri())
                : Optional.ofNullable(location).map(text -> uri("location", text));
    }

    private static boolean isInBucket(String text) {
        return text.regionMatches(true, 0, "s3:", 0, "s3:".length());
    }

    /** No error repeats the text, which may hold a key. */
    private static URI uri(String property, String text) {
        try {
            URI uri = new URI(text);
            Cairn.builder().location(uri);
            return uri;
        } catch (URISyntaxException e) {
            throw invalid(property, "It is no URI (" + e.getReason() + ")");
        } catch (IllegalArgumentException e) {
            throw invalid(property, String.valueOf(e.getMessage()));
        }
    }

    private static <T> void set(String property, @Nullable T value, Consumer<T> setting) {
        try {
            if (value != null) {
                setting.accept(value);
            }
        } catch (IllegalArgumentException | MappingException | LimitException e) {
            throw invalid(property, String.valueOf(e.getMessage()));
        }
    }

    private static Path path(String property, String text) {
        if (text.isBlank()) {
            throw invalid(property, "It is empty; write . for the working directory");
        }
        try {
            return Path.of(text).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw invalid(property, String.valueOf(e.getMessage()));
        }
    }

    private static void requirePositive(String property, @Nullable Duration value) {
        if (value != null && (value.isNegative() || value.isZero())) {
            throw invalid(property, "It must be positive, not " + value);
        }
    }

    private static StartupException invalid(String property, String reason) {
        return new StartupException(
                "cairn." + property + " is not valid. " + reason, "Correct cairn." + property + ".", null);
    }

    /**
     * When {@code checkpointDue()} asks for a checkpoint.
     *
     * @param every Ask for a checkpoint this long after the last.
     * @param meanTimeBetweenFailures Ask at the interval of Young and Daly for this mean time between failures.
     * @param before Ask to checkpoint and stop before this instant.
     * @param beforeSlurmJobEnds Whether to ask to checkpoint and stop before the Slurm job ends.
     * @param margin Time that a deadline leaves for the application to end in.
     * @param signals Answer to give for each signal: checkpoint or checkpoint-and-stop. The signal then does nothing else.
     * @param files Answer to give when each file appears: checkpoint or checkpoint-and-stop. Put each path in brackets.
     */
    record CheckpointWhen(
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration every,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration meanTimeBetweenFailures,
            @Nullable Instant before,
            @DefaultValue("false") boolean beforeSlurmJobEnds,

            @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS)
            Duration margin,

            @DefaultValue Map<String, Due> signals,
            @DefaultValue Map<String, Due> files) {
        void applyTo(Cairn.Builder builder) {
            set("due.every", every, time -> builder.checkpointWhen(CheckpointPolicy.every(time)));
            set(
                    "due.mean-time-between-failures",
                    meanTimeBetweenFailures,
                    time -> builder.checkpointWhen(CheckpointPolicy.youngDaly(time)));
            set("due.margin", margin, time -> {
                if (before != null) {
                    builder.checkpointWhen(CheckpointPolicy.before(before, time));
                }
                if (beforeSlurmJobEnds) {
                    builder.checkpointWhen(CheckpointPolicy.beforeSlurmJobEnds(time));
                }
            });
            set(
                    "due.signals",
                    signals,
                    all -> all.forEach(
                            (signal, answer) -> builder.checkpointWhen(CheckpointPolicy.onSignal(signal, answer))));
            set(
                    "due.files",
                    files,
                    all -> all.forEach(
                            (file, answer) -> builder.checkpointWhen(CheckpointPolicy.onFile(Path.of(file), answer))));
        }
    }

    /**
     * Watching for the checkpoints of other processes.
     *
     * @param directories Directories or s3:// folders to watch, each with its immediate subdirectories.
     * @param interval Pause between two looks at the watched directories.
     * @param existing Which of the checkpoints that are there at start-up get an event: none, the newest of each run, or all.
     * @param verify Whether to read the whole file and check every checksum before its event.
     */
    record Watch(
            @DefaultValue List<String> directories,

            @DefaultValue("2s") @DurationUnit(ChronoUnit.SECONDS)
            Duration interval,

            @DefaultValue("none") Existing existing,
            @DefaultValue("true") boolean verify) {
        Watch {
            requirePositive("watch.interval", interval);
        }

        List<URI> locations() {
            return directories.stream()
                    .map(text -> isInBucket(text)
                            ? uri("watch.directories", text)
                            : path("watch.directories", text).toUri())
                    .distinct()
                    .toList();
        }
    }

    enum Existing {
        NONE,
        NEWEST,
        ALL
    }

    /**
     * The health indicator.
     *
     * @param maxAge Age of the newest checkpoint past which health is DOWN. By default there is no limit.
     */
    record Health(
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration maxAge) {
        Health {
            requirePositive("health.max-age", maxAge);
        }
    }
}
