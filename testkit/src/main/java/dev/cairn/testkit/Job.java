package dev.cairn.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Ranks in child JVMs, on any engine, with the test's class path, which must include {@code cairn-mpi}.
 *
 * <pre>{@code
 * String output = Job.of(engine, 3, Solver.class).arguments(directory, 40).run().successfulOutput();
 * }</pre>
 *
 * <p>Where the system permits, the children see no network but loopback.
 */
public final class Job {
    private final Engine engine;
    private final int ranks;
    private final Class<?> program;
    private final List<String> jvmOptions = new ArrayList<>();
    private final List<String> arguments = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private Duration deadline = Duration.ofMinutes(2);
    private boolean quickStart = true;
    private boolean isIsolated = true;
    private String classPath = System.getProperty("java.class.path");

    private Job(Engine engine, int ranks, Class<?> program) {
        this.engine = engine;
        this.ranks = ranks;
        this.program = program;
    }

    /**
     * A job of a public {@code RankTask}, of which each rank makes its own instance with a public constructor that
     * takes a {@code String[]}, or nothing. Any other class needs a {@code main}, which starts the engine itself.
     */
    public static Job of(Engine engine, int ranks, Class<?> program) {
        return new Job(engine, ranks, program);
    }

    /** Adds arguments for the program. */
    public Job arguments(Object... values) {
        Stream.of(values).map(String::valueOf).forEach(arguments::add);
        return this;
    }

    /** Adds options for the JVM of each rank. */
    public Job jvmOptions(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Sets an environment variable for the launcher and the ranks. */
    public Job environment(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Leaves the jars whose names begin so off the class path. */
    public Job without(String jarPrefix) {
        classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(classPath)
                .filter(entry -> !Path.of(entry).toFile().getName().startsWith(jarPrefix))
                .collect(Collectors.joining(File.pathSeparator));
        return this;
    }

    /** Runs the ranks with the JVM's usual compilers and collector, not those that start quickest. */
    public Job fullSpeed() {
        quickStart = false;
        return this;
    }

    /** The time from the start after which any wait for the job fails the test: two minutes, unless set. */
    public Job deadline(Duration limit) {
        deadline = limit;
        return this;
    }

    /** Lets the ranks reach a server on the test's own loopback. The test should run in {@code testkit/loopback/bin/java}. */
    public Job besideServers() {
        isIsolated = false;
        return this;
    }

    /** Runs the job to its end. */
    public JobResult run() {
        try (RunningJob job = start()) {
            return job.await();
        }
    }

    /** Starts the job. Closing the result ends whatever is left of it. */
    public RunningJob start() {
        engine.require();
        try {
            Path folder = Files.createTempDirectory("cairn-job-");
            ProcessBuilder builder = new ProcessBuilder(command(folder));
            // What killed processes leave behind goes with the folder.
            builder.environment().put("TMPDIR", folder.toString());
            builder.environment().putAll(environment);
            return new RunningJob(builder, folder, ranks, deadline);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> command(Path folder) {
        List<String> quick = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto");
        List<String> common = List.of(
                "-XX:-UsePerfData",
                "-Dfile.encoding=UTF-8",
                "-Dstdout.encoding=UTF-8",
                "-Dstderr.encoding=UTF-8",
                "-Djava.io.tmpdir=" + folder,
                "-Djna.tmpdir=" + folder);
        List<String> command = new ArrayList<>(isIsolated ? Loopback.PREFIX : List.of());
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-cp", classPath));
        if (engine != Engine.THREADS) {
            command.addAll(quick);
            command.addAll(common);
            command.addAll(List.of("dev.cairn.mpi.Launcher", "--engine", engine.launcherName(), "--ranks", "" + ranks));
        }
        command.addAll(quickStart ? quick : List.of());
        command.addAll(common);
        command.addAll(jvmOptions);
        if (TaskMain.isTask(program)) {
            command.addAll(TaskMain.words(engine, ranks, folder));
        }
        command.add(program.getName());
        command.addAll(arguments);
        return command;
    }

    /** The launchers listen on every interface, so they get a network namespace with only one. */
    private static final class Loopback {
        static final List<String> PREFIX = prefix();

        private static List<String> prefix() {
            List<String> prefix = List.of("unshare", "-n", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
            List<String> trial =
                    Stream.concat(prefix.stream(), Stream.of("true")).toList();
            return !Needs.onPath("unshare").isEmpty() && Outcome.of(trial, "").exitCode() == 0 ? prefix : List.of();
        }
    }
}
