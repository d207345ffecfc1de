package dev.cairn.session.internal.timing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Asks Slurm's controller when a job ends.
 *
 * @param environment variables for the program, beyond those of this process
 */
record Squeue(String program, Map<String, String> environment) {
    /** The end of a job that has no time limit. */
    static final Instant NEVER = Instant.MAX;

    /**
     * The earliest end among the job's parts.
     *
     * @param limit after which the program is killed
     * @throws IOException with a message that can stand in a warning
     */
    Instant endOf(String job, Duration limit) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(program, "-h", "-j", job, "-o", "%e");
        builder.environment().putAll(environment);
        // A user's default filters could hide the job.
        builder.environment().keySet().removeIf(name -> name.startsWith("SQUEUE_"));
        builder.environment().put("SLURM_TIME_FORMAT", "%s");
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new IOException("squeue gave no answer in " + Host.secondsOf(limit) + " s");
            }
            if (process.exitValue() != 0) {
                throw new IOException(
                        "squeue exited with " + process.exitValue() + ": " + textOf(process.getErrorStream()));
            }
            String answer = textOf(process.getInputStream());
            return answer.lines()
                    .flatMap(line -> timeOf(line.strip()).stream())
                    .min(Comparator.naturalOrder())
                    .orElseThrow(() -> new IOException("squeue answered '" + answer + "', which is not a time"));
        } finally {
            // Sites often wrap squeue in a script.
            List<ProcessHandle> descendants =
                    process.isAlive() ? process.descendants().toList() : List.of();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }

    static Optional<Instant> epochSeconds(String text) {
        return text.matches("[1-9][0-9]{0,11}")
                ? Optional.of(Instant.ofEpochSecond(Long.parseLong(text)))
                : Optional.empty();
    }

    private static Optional<Instant> timeOf(String text) {
        if (text.equals("NONE") || text.equals("UNLIMITED")) {
            return Optional.of(NEVER);
        }
        try {
            // Slurm's own format, from a wrapper that drops the environment.
            return Optional.of(
                    LocalDateTime.parse(text).atZone(ZoneId.systemDefault()).toInstant());
        } catch (DateTimeParseException e) {
            return epochSeconds(text);
        }
    }

    /** Does not wait for the end of the stream, which a wrapper's child may hold open. */
    private static String textOf(InputStream stream) throws IOException {
        return new String(stream.readNBytes(stream.available()), Charset.defaultCharset()).strip();
    }
}
