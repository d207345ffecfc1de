package dev.cairn.examples;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Compression;
import dev.cairn.api.SessionFactory;
import dev.cairn.examples.common.Run;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The command line of {@code examples/run}. */
@Command(
        name = "examples/run",
        customSynopsis = {
            "examples/run NAME [options]",
            "   or: examples/run workflow [--PROPERTY=VALUE ...]",
            "   or: examples/run --class-path"
        },
        description = "Runs a solver up to a step. If the directory has a checkpoint, it resumes from there, on any"
                + " number of ranks and any engine.%n",
        separator = " ",
        sortOptions = false,
        footer = {
            "",
            "NAME        Solves                         --size is (default)",
            "heat        the 3-D heat equation          cells along an edge (48)",
            "particles   a plasma on migrating patches  patches (16)",
            "multiblock  waves in three zones           cells along the first zone (8)",
            "mesh        diffusion on triangles         nodes along an edge (64)",
            "agents      wolves and sheep on islands    islands (16)",
            "",
            "workflow is a Spring Boot service that runs simulations submitted over HTTP.",
            "For its options, see examples/run workflow --help.",
            "",
            "--class-path prints the class path with which srun or mpirun can start",
            "dev.cairn.examples.RankMain NAME --engine mpi [options].",
        })
final class Options {
    private static final List<String> ENGINES = List.of("threads", "mpj", "mpj-processes", "mpi");

    @Parameters(paramLabel = "NAME", description = "One of ${COMPLETION-CANDIDATES}.")
    Example example = Example.HEAT;

    @Option(names = "--ranks", paramLabel = "N", description = "The number of ranks (${DEFAULT-VALUE}).")
    int ranks = 4;

    @Option(
            names = "--engine",
            paramLabel = "ENGINE",
            description = "threads (the default), mpj, mpj-processes or mpi.")
    String engine = "threads";

    @Option(
            names = "--steps",
            paramLabel = "N",
            description = "The step to reach, earlier runs included (${DEFAULT-VALUE}).")
    long steps = 40;

    @Option(names = "--out", paramLabel = "DIR", description = "The directory of the checkpoints (out/NAME).")
    @Nullable
    Path out;

    @Option(
            names = "--size",
            paramLabel = "N",
            description = "The resolution; see below. A resumed run needs the same.")
    @Nullable
    Integer size;

    @Option(
            names = "--every",
            paramLabel = "N",
            description = "Commit every N steps, and at the end (10, unless an option below says when).")
    @Nullable
    Long every;

    @Mixin
    Timing timing = new Timing();

    @Option(names = "--keep", paramLabel = "N", description = "Keep the last N checkpoints (${DEFAULT-VALUE}).")
    int keep = 3;

    @Option(names = "--async", description = "Write checkpoints in the background.")
    boolean async;

    @Option(
            names = "--compression",
            paramLabel = "CODEC",
            description = "none (the default), deflate or zstd, or with a level, as in zstd:3.")
    Compression compression = Compression.NONE;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    /** Throws {@link ParameterException} for a mistake. */
    static Options parse(String... args) {
        Options options = new Options();
        CommandLine line = new CommandLine(options)
                .setSeparator("=")
                .setExpandAtFiles(false)
                .registerConverter(Example.class, Options::example)
                .registerConverter(Compression.class, Options::compression);
        line.parseArgs(args);
        if (!ENGINES.contains(options.engine)) {
            throw new ParameterException(line, "--engine must be one of " + ENGINES + ", not '" + options.engine + "'");
        }
        requireRange(line, "--ranks", options.ranks, 1, 1_000);
        requireRange(line, "--size", options.size(), options.example.smallestSize, options.example.largestSize);
        requireRange(line, "--steps", options.steps, 1, Long.MAX_VALUE);
        requireRange(line, "--every", options.every(), 1, Long.MAX_VALUE);
        requireRange(line, "--keep", options.keep, 1, Long.MAX_VALUE);
        return options;
    }

    Run toRun() {
        Path directory = Objects.requireNonNullElse(out, Path.of("out", example.toString()));
        SessionFactory cairn = Cairn.builder()
                .directory(directory)
                .strict()
                .keepLast(keep)
                .compression(compression)
                .checkpointWhen(timing.policy())
                .build();
        return new Run(cairn, size(), steps, every(), timing.signals, async);
    }

    private long every() {
        return Objects.requireNonNullElse(
                every, timing.policy().equals(CheckpointPolicy.never()) ? 10 : Long.MAX_VALUE);
    }

    private int size() {
        return Objects.requireNonNullElse(size, example.defaultSize);
    }

    private static Example example(String name) {
        return Arrays.stream(Example.values())
                .filter(example -> example.toString().equals(name))
                .findFirst()
                .orElseThrow(
                        () -> new TypeConversionException("'" + name + "' is not one of " + List.of(Example.values())));
    }

    private static Compression compression(String text) {
        try {
            return Compression.of(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static void requireRange(CommandLine line, String option, long value, long least, long most) {
        if (value < least || value > most) {
            String range = most == Long.MAX_VALUE ? least + " or more" : "from " + least + " to " + most;
            throw new ParameterException(line, option + " must be " + range + ", not " + value);
        }
    }
}
