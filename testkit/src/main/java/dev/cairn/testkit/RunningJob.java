package dev.cairn.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A started {@link Job}. A wait that passes the job's deadline fails the test with the output so far. */
public final class RunningJob implements AutoCloseable {
    private static final long POLL_MILLIS = 5;

    private final Path folder;
    private final Path log;
    private final int ranks;
    private final long deadline;
    private final Process process;
    private final Thread onTestExit = new Thread(this::endProcesses);

    /** Remembered, because a process whose parent has died is nobody's descendant. */
    private final Set<ProcessHandle> descendants = ConcurrentHashMap.newKeySet();

    RunningJob(ProcessBuilder builder, Path folder, int ranks, Duration limit) throws IOException {
        this.folder = folder;
        this.log = folder.resolve("output");
        this.ranks = ranks;
        this.deadline = System.nanoTime() + limit.toNanos();
        process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        process.getOutputStream().close();
        Runtime.getRuntime().addShutdownHook(onTestExit);
    }

    /** Both streams of all ranks, so far. */
    public String output() {
        try {
            return Outcome.text(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for a whole line that contains the text, and returns the first. Fails if the job ends without one. */
    public String awaitLine(String text) {
        return poll("a line with \"" + text + "\"", () -> {
            String output = output();
            return output.substring(0, output.lastIndexOf('\n') + 1)
                    .lines()
                    .filter(line -> line.contains(text))
                    .findFirst();
        });
    }

    /**
     * Waits until every rank of a {@code RankTask} has begun, and returns their process ids in rank order. Ranks that
     * share a JVM have the same one.
     */
    public List<Long> pids() {
        List<Long> pids = IntStream.range(0, ranks)
                .mapToObj(rank -> poll("the start of rank " + rank, () -> TaskMain.pidOf(folder, rank)))
                .toList();
        rememberDescendants();
        return pids;
    }

    /** Sends SIGKILL to the process of a rank, unless it has ended. */
    public void kill(int rank) {
        kill(List.of(pids().get(rank)));
    }

    /** Sends SIGKILL to the processes of all ranks. */
    public void killAll() {
        kill(pids());
    }

    /** Waits for the end. */
    public JobResult await() {
        int exitCode = poll("its end", () -> process.isAlive() ? Optional.empty() : Optional.of(process.exitValue()));
        return new JobResult(exitCode, output());
    }

    /** Ends all processes of the job, and deletes its temporary files. */
    @Override
    public void close() {
        if (!Runtime.getRuntime().removeShutdownHook(onTestExit)) {
            return;
        }
        endProcesses();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void kill(List<Long> pids) {
        Stream.concat(descendants.stream(), Stream.of(process.toHandle()))
                .filter(handle -> pids.contains(handle.pid()))
                .forEach(ProcessHandle::destroyForcibly);
    }

    private void rememberDescendants() {
        if (process.isAlive()) {
            process.descendants().forEach(descendants::add);
        }
    }

    /** Asks first, so that mpirun can remove its shared memory. */
    private void endProcesses() {
        rememberDescendants();
        process.destroy();
        try {
            process.waitFor(5, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        rememberDescendants();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    private <T> T poll(String awaited, Supplier<Optional<T>> attempt) {
        while (true) {
            boolean ended = !process.isAlive();
            Optional<T> result = attempt.get();
            if (result.isPresent()) {
                return result.get();
            }
            if (ended || System.nanoTime() - deadline > 0) {
                String event = ended ? "exited with " + process.exitValue() : "passed its deadline";
                throw new AssertionError("The job " + event + " before " + awaited + ":\n" + output());
            }
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new AssertionError("Interrupted before " + awaited + ":\n" + output(), e);
            }
        }
    }
}
