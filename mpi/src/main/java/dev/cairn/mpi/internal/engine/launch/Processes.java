package dev.cairn.mpi.internal.engine.launch;

import dev.cairn.mpi.internal.RunningClock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** The launcher's children. They end when one of them fails, and when the launcher exits. */
final class Processes implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(2);

    private record Ending(String name, int exitCode) {}

    private final List<Process> started = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Ending> endings = new LinkedBlockingQueue<>();

    Processes() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Adding to the queue cannot fail.
    synchronized Process start(String name, ProcessBuilder builder) throws IOException {
        Process process = builder.command(RankJvms.ignoringUsr1(builder.command()))
                .inheritIO()
                .start();
        started.add(process);
        process.onExit().thenRun(() -> endings.add(new Ending(name, process.exitValue())));
        return process;
    }

    Stream<ProcessHandle> handles() {
        return started.stream().map(Process::toHandle);
    }

    /** Returns 0 when all have succeeded, or the exit code of the first that fails. */
    int await() throws InterruptedException {
        for (int left = started.size(); left > 0; left--) {
            Ending ending = endings.take();
            if (ending.exitCode() != 0) {
                System.err.println(ending.name() + " exited with " + ending.exitCode() + ".");
                // The rank that ends first is not always the one with the root cause to print.
                awaitAll();
                return ending.exitCode();
            }
        }
        return 0;
    }

    @Override
    public synchronized void close() {
        List<ProcessHandle> descendants = started.stream()
                .filter(Process::isAlive)
                .flatMap(Process::descendants)
                .toList();
        started.forEach(Process::destroy);
        awaitAll();
        started.forEach(Process::destroyForcibly);
        descendants.forEach(ProcessHandle::destroyForcibly);
        awaitAll();
    }

    private void awaitAll() {
        try {
            RunningClock.await(GRACE, (time, unit) -> {
                Optional<Process> alive =
                        started.stream().filter(Process::isAlive).findFirst();
                return alive.isEmpty()
                        || (alive.get().waitFor(time, unit) && started.stream().noneMatch(Process::isAlive));
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
