package dev.cairn.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.SchemaException;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.ParameterException;

class CommandLineTest {
    @TempDir
    Path out;

    @ParameterizedTest
    @CsvSource({
        "cold, 'is not one of [heat, particles, multiblock, mesh, agents]'",
        "--ranks 2, NAME",
        "heat --ranks 0, --ranks must be from 1 to 1000",
        "heat --every 0, --every must be 1 or more",
        "mesh --size 1, --size must be from 2",
        "heat --steps many, --steps",
        "heat --interval 10, is not a time such as 90s",
        "heat --mtbf 0h, is under a millisecond",
        "heat --deadline tomorrow, is not slurm",
        "heat --compression gzip, is no compression",
        "heat --engine pvm, --engine must be one of"
    })
    void namesTheBadOption(String words, String message) {
        assertThatThrownBy(() -> Options.parse(words.split(" ")))
                .isInstanceOf(ParameterException.class)
                .hasMessageContaining(message);
    }

    @Test
    void saysWhenNothingIsLeftToDo() {
        Examples.runHere(1, "heat", out, 4, 10);

        assertThat(Examples.run(Engine.THREADS, 2, "heat", out, "--size", 4, "--steps", 5)
                        .successfulOutput())
                .contains("Nothing to do", "is at step 10");
        assertThat(out.toFile().list()).containsExactly("checkpoint-000001.h5");
    }

    @ParameterizedTest
    @EnumSource
    void refusesACheckpointOfAnotherSize(Engine engine) {
        Examples.runHere(1, "heat", out, 4, 10);

        assertRefused(Examples.run(engine, 2, "heat", out, "--size", 5), "the --size that wrote it");
    }

    @ParameterizedTest
    @ValueSource(strings = {"particles", "multiblock", "mesh", "agents"})
    void everyExampleNoticesAnotherSize(String example) {
        Examples.runHere(1, example, out, 4, 10);

        assertThatThrownBy(() -> Examples.runHere(3, example, out, 5, 20)).isInstanceOf(SchemaException.class);
    }

    @Test
    void refusesADamagedDirectory() throws IOException {
        Files.writeString(out.resolve("checkpoint-000001.h5"), "not HDF5");

        assertRefused(Examples.run(Engine.THREADS, 2, "heat", out), "checkpoint-000001.h5 is damaged");
    }

    @Test
    void refusesADirectoryThatCannotBeMade() throws IOException {
        Path file = Files.createFile(out.resolve("file"));

        assertRefused(Examples.run(Engine.THREADS, 2, "heat", file.resolve("run"), "--size", 4), file.toString());
    }

    @Test
    void saysHowToGetAMissingEngine() {
        JobResult result = Job.of(Engine.THREADS, 1, Main.class)
                .arguments("heat", "--engine", "mpj", "--out", out)
                .environment("MPJ_HOME", out.toString())
                .run();

        assertRefused(result, "libmpj-java");
    }

    private static void assertRefused(JobResult result, String message) {
        assertThat(result.exitCode()).as(result.output()).isNotZero();
        assertThat(result.output().lines().filter(line -> line.contains(message) && !line.startsWith("WARN ")))
                .as(result.output())
                .hasSize(1);
        assertThat(result.output()).doesNotContain("\tat ");
    }
}
