package dev.cairn.mpi.internal.engine.launch;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The JVMs that run a job's ranks, wherever they are below the launcher's children. For one thread at a time. */
final class RankJvms {
    private static final String CAUGHT = "SigCgt:";

    private final int count;
    private final Supplier<Stream<ProcessHandle>> children;
    private List<ProcessHandle> found = List.of();

    RankJvms(int count, Supplier<Stream<ProcessHandle>> children) {
        this.count = count;
        this.children = children;
    }

    /** The command, made to start with SIGUSR1 ignored. A JVM can still install a handler for it. */
    static List<String> ignoringUsr1(List<String> command) {
        List<String> wrapped = new ArrayList<>();
        // Unlike dash, bash passes on variables with any name. With these options it runs none of the user's files.
        Stream.of(List.of("/bin/bash", "--norc", "-p"), List.of("/bin/sh"))
                .filter(shell -> Files.isExecutable(Path.of(shell.get(0))))
                .findFirst()
                .ifPresent(shell -> {
                    wrapped.addAll(shell);
                    wrapped.addAll(List.of("-c", "trap '' USR1; exec \"$@\"", "cairn"));
                });
        wrapped.addAll(command);
        return wrapped;
    }

    /** Those that still run, or nothing if some have yet to start. */
    Optional<List<ProcessHandle>> running() {
        if (found.size() < count) {
            found = children.get().flatMap(RankJvms::topmostJvms).toList();
        }
        return found.size() < count
                ? Optional.empty()
                : Optional.of(found.stream().filter(ProcessHandle::isAlive).toList());
    }

    /** Whether the process has a handler for the signal. Where the system does not tell, it is taken to. */
    static boolean catches(ProcessHandle process, int signal) {
        Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
        try {
            return Files.readAllLines(status, StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> line.startsWith(CAUGHT))
                    .allMatch(line ->
                            new BigInteger(line.substring(CAUGHT.length()).strip(), 16).testBit(signal - 1));
        } catch (IOException e) {
            return true;
        }
    }

    /** Java itself can send only SIGTERM and SIGKILL. */
    static void send(String signal, List<ProcessHandle> processes) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", "kill -s \"$0\" \"$@\"", signal));
        processes.forEach(process -> command.add(String.valueOf(process.pid())));
        // It complains of a rank that has just ended.
        new ProcessBuilder(command).redirectError(Redirect.DISCARD).start().waitFor();
    }

    /** A JVM that a rank has started is no rank. */
    private static Stream<ProcessHandle> topmostJvms(ProcessHandle process) {
        return process.info().command().filter(RankJvms::isJava).isPresent()
                ? Stream.of(process)
                : process.children().flatMap(RankJvms::topmostJvms);
    }

    private static boolean isJava(String program) {
        try {
            return Files.isSameFile(Path.of(program), Path.of(Launch.java()));
        } catch (IOException e) {
            return false;
        }
    }
}
