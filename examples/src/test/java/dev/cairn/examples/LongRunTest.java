package dev.cairn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Compression;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that are told when to checkpoint, stop, and resume. */
class LongRunTest {
    private static final long ENDLESS = 1L << 50;

    @TempDir
    Path directory;

    @Test
    void aSignalToOneMpiProcessGivesOneCheckpointAtOneStep() throws Exception {
        Path out = directory.resolve("signalled");
        String output;
        try (RunningJob job = Examples.job(Engine.MPI, 2, "heat", out, "--size", 6, "--steps", ENDLESS, "--signals")
                .start()) {
            String line = job.awaitLine("these processes: ");
            String[] processes = line.substring(line.indexOf(": ") + 2).split(" ", -1);
            assertThat(processes).hasSize(2);
            signal("USR1", processes[1]);
            job.awaitLine("Committed step");
            signal("TERM", processes[0]);
            output = job.await().successfulOutput();
        }
        // The step is an attribute, so a commit succeeds only if all ranks are at the same one.
        List<Integer> steps = numbersAfter("Committed step ", output);
        assertThat(steps)
                .as(output)
                .hasSize(2)
                .endsWith(numbersAfter("Stopped at step ", output).get(0));
        assertThat(out.toFile().list()).containsExactlyInAnyOrder("checkpoint-000001.h5", "checkpoint-000002.h5");
        assertResumes("heat", out, steps.get(1));
    }

    @Test
    void anMpiRunStopsForItsDeadlineAndResumes() {
        Path out = directory.resolve("limited");
        String output = Examples.run(Engine.MPI, 2, "heat", out, "--size", 6, "--steps", ENDLESS, "--deadline", "5s")
                .successfulOutput();

        assertResumes("heat", out, numbersAfter("Stopped at step ", output).get(0));
    }

    @Test
    void slurmsEndTimeIsADeadline() {
        String output = Examples.job(Engine.THREADS, 2, "heat", directory, "--size", 6, "--deadline", "slurm")
                .environment("SLURM_JOB_END_TIME", "1000000000")
                .run()
                .successfulOutput();

        assertThat(output).contains("2001-09-09T01:46:40Z", "has already passed", "Stopped at step 1.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"heat", "particles", "multiblock", "mesh"})
    void everyExampleStopsForAFileAndResumes(String example) throws IOException {
        Path out = Files.createDirectory(directory.resolve("stopped"));
        Files.createFile(out.resolve("STOP"));
        Examples.runHere(2, example, out, 6, 1000, "--trigger-files");

        assertThat(out.toFile().list()).containsExactly("checkpoint-000001.h5");
        assertResumes(example, out, 1);
    }

    @ParameterizedTest
    @CsvSource({"heat, 13", "particles, 6", "multiblock, 6", "mesh, 30"})
    void compressedCommitsInTheBackgroundHoldTheSameBits(String example, int size) {
        Path out = directory.resolve("background");
        Path plain = directory.resolve("plain");
        Examples.runHere(3, example, out, size, 20, "--async", "--compression=zstd");
        // The newest checkpoint is now one that was written in the background.
        assertThat(out.resolve("checkpoint-000002.h5").toFile().delete()).isTrue();
        Examples.runHere(2, example, out, size, 30, "--async", "--compression=deflate:4");
        Examples.runHere(1, example, plain, size, 30);

        Examples.assertSameResult(plain, out);
    }

    @Test
    void theCodecAndTheBackgroundReachAnMpiRun() {
        String output = Examples.run(
                        Engine.MPI, 2, "heat", directory, "--size", 13, "--async", "--compression", "zstd:3")
                .successfulOutput();

        assertThat(numbersAfter("Committed step ", output)).containsExactlyInAnyOrder(10, 20, 30, 40);
        assertThat(output).doesNotContain("WARN");
        try (CheckpointReader reader = Cairn.open(directory.resolve("checkpoint-000003.h5"))) {
            assertThat(reader.compression("/heat/temperature")).isEqualTo(Compression.zstd(3));
            assertThat(reader.attributes("/heat")).containsEntry("step", 30L);
        }
    }

    @Test
    void theOptionsBecomePolicies() {
        Options options = Options.parse(
                "heat --interval 1.5h --mtbf 2d --deadline 2030-01-31T18:00+01:00 --margin 5m".split(" "));

        assertThat(options.timing.policy())
                .isEqualTo(CheckpointPolicy.every(Duration.ofMinutes(90))
                        .or(CheckpointPolicy.youngDaly(Duration.ofDays(2)))
                        .or(CheckpointPolicy.before(Instant.parse("2030-01-31T17:00:00Z"), Duration.ofMinutes(5))));
        assertThat(options.toRun().nextCommit(0)).isEqualTo(40);
        assertThat(Options.parse("heat", "--signals", "--every=7").toRun().nextCommit(0))
                .isEqualTo(7);
    }

    private void assertResumes(String example, Path out, int step) {
        Path unbroken = directory.resolve("unbroken");
        Examples.runHere(3, example, out, 6, step + 5);
        Examples.runHere(1, example, unbroken, 6, step + 5, "--every=" + step);

        Examples.assertSameResult(unbroken, out);
    }

    private static List<Integer> numbersAfter(String words, String output) {
        List<Integer> numbers = Pattern.compile(words + "([0-9]+)")
                .matcher(output)
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .toList();
        assertThat(numbers).as(output).isNotEmpty();
        return numbers;
    }

    private static void signal(String name, String process) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", name, process)
                        .start()
                        .waitFor())
                .isZero();
    }
}
