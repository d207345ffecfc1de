package dev.cairn.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** How a short command ended. */
record Outcome(int exitCode, String out, String err) {
    private static final Duration DEADLINE = Duration.ofMinutes(2);

    /** Runs the command to its end, with UTF-8 output, and fails the test at the deadline. */
    static Outcome of(List<String> command, String input) {
        try {
            Path in = Files.writeString(Files.createTempFile("cairn-", ".in"), input);
            Path out = Files.createTempFile("cairn-", ".out");
            Path err = Files.createTempFile("cairn-", ".err");
            try {
                ProcessBuilder builder = new ProcessBuilder(command)
                        .redirectInput(in.toFile())
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile());
                builder.environment().put("PYTHONUTF8", "1");
                builder.environment().put("PYTHONIOENCODING", "utf-8");
                return new Outcome(await(builder.start(), command), text(out), text(err));
            } finally {
                Files.delete(in);
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The standard output of a command that succeeded. */
    String outOrFail(String what) {
        if (exitCode != 0) {
            throw new AssertionError(what + " exited with " + exitCode + ":\n" + err + out);
        }
        return out;
    }

    /** The file's text, with any bytes that are not UTF-8 replaced. */
    static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    private static int await(Process process, List<String> command) {
        try {
            if (!process.waitFor(DEADLINE.toSeconds(), TimeUnit.SECONDS)) {
                throw new AssertionError(command + " did not end within " + DEADLINE);
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while waiting for " + command, e);
        } finally {
            process.destroyForcibly();
        }
    }
}
