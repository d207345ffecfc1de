package dev.cairn.benchmarks;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.cairn.api.Block;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The benchmark runs and checks its values. Its times are not judged here. */
class BenchmarkTest {
    @TempDir
    Path directory;

    private JobResult run(String workload, String readLayout) throws IOException {
        Path write = Files.writeString(
                directory.resolve("write.txt"), "0 1 1 900 0 0 0 1 1 400 0 0\n0 1 1 900 0 0 400 1 1 500 0 1\n");
        Path read = Files.writeString(directory.resolve("read.txt"), readLayout);
        return Job.of(Engine.THREADS, 2, Benchmark.class)
                .arguments("threads", 2, workload, write, read, directory.resolve("out"), 1, 1)
                .run();
    }

    @ParameterizedTest
    @ValueSource(strings = {"slabs", "particles", "shuffled"})
    void eachKindOfWorkloadGivesItsFigures(String workload) throws IOException {
        assertThat(run(workload, "0 1 1 900 0 0 0 1 1 450 0 0\n0 1 1 900 0 0 450 1 1 450 0 1\n")
                        .successfulOutput())
                .containsPattern("commit=\\S+ load=\\S+ replanned=");
    }

    @Test
    void aColdStartLoadsWhatAnotherHasCommitted() throws IOException {
        Path layout = Files.writeString(
                directory.resolve("layout.txt"), "0 1 1 900 0 0 0 1 1 400 0 0\n0 1 1 900 0 0 400 1 1 500 0 1\n");
        Function<String, JobResult> start = call -> Job.of(Engine.THREADS, 2, ColdStart.class)
                .arguments("threads", 2, "slabs", layout, directory.resolve("out"), call)
                .run();

        assertThat(start.apply("load").output()).contains("came back as 0.0");
        assertThat(start.apply("commit").successfulOutput()).containsPattern("cold-commit=\\d");
        assertThat(start.apply("load").successfulOutput()).containsPattern("cold-load=\\d");
    }

    @Test
    void aWrongValueIsNoticed() {
        Zone zone = new Zone(0, Block.split(new long[] {2, 2, 2}, 1, 0).withGhosts(1));
        zone.fill();
        zone.d[(4 + 1) * 4 + 2]++;
        assertThatThrownBy(zone::checkAndClear).hasMessageContaining("Cell 1 of zone 0");
    }

    @Test
    void itUsesOnlyThePublicApi() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.cairn..internal..")
                .check(new ClassFileImporter().importPackages("dev.cairn.benchmarks"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "each"})
    void theBareLoopGetsItsValuesBackAndLeavesNoFile(String files) {
        assertThat(Job.of(Engine.THREADS, 2, BareLoop.class)
                        .arguments(2, 5_000_000, files, directory, 1, 1)
                        .run()
                        .successfulOutput())
                .containsPattern("commit=\\S+ load=");
        assertThat(directory).isEmptyDirectory();
    }
}
