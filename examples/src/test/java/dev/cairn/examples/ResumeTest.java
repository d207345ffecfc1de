package dev.cairn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.testkit.Engine;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class ResumeTest {
    private static final Map<String, String[]> CHANGING = Map.of(
            "heat", new String[] {"heat/temperature"},
            "particles", new String[] {"patch/field", "patch/electrons/position", "patch/electrons/velocity"},
            "multiblock", new String[] {"zone/inlet/velocity", "zone/chamber/displacement", "zone/outlet/displacement"},
            "mesh", new String[] {"solution/concentration"});

    @TempDir
    Path unbroken;

    @TempDir
    Path resumed;

    /** The smallest sizes leave some ranks with nothing. */
    @ParameterizedTest
    @CsvSource({
        "heat, 2, 5, 12",
        "particles, 11, 4, 3",
        "particles, 2, 3, 5",
        "multiblock, 5, 4, 3",
        "multiblock, 1, 8, 1",
        "mesh, 12, 4, 3",
        "mesh, 2, 3, 7"
    })
    void resumesOnOtherRanksWithTheSameBits(String example, int size, int before, int after) {
        Examples.runHere(1, example, unbroken, size, 60);
        Examples.runHere(before, example, resumed, size, 23);
        Examples.runHere(after, example, resumed, size, 60);

        Examples.assertSameResult(unbroken, resumed, CHANGING.get(example));
    }

    /** The examples are strict, so a slip would fail the job. */
    @ParameterizedTest
    @ValueSource(strings = {"heat", "particles", "multiblock", "mesh"})
    void runsAndResumesOnMpiWithoutAWarning(String example) {
        String first = Examples.run(Engine.MPI, 2, example, resumed, "--size", 6, "--steps", 4, "--every", 2)
                .successfulOutput();
        String second = Examples.run(Engine.MPI, 3, example, resumed, "--size", 6, "--steps", 8, "--every", 2)
                .successfulOutput();

        assertThat(second).contains("Resuming at step 4", "Committed step 8");
        assertThat(first + second).doesNotContain("WARN", "Cairn:");
    }

    @Test
    void patchesMigrateAndResumeOnMpi() {
        Examples.runHere(1, "particles", unbroken, 11, 60);
        assertThat(Examples.run(Engine.MPI, 3, "particles", resumed, "--size", 11, "--steps", 23)
                        .successfulOutput())
                .contains("patches to other ranks");
        assertThat(Examples.run(Engine.MPI, 2, "particles", resumed, "--size", 11, "--steps", 60)
                        .successfulOutput())
                .contains("Resuming at step 23");

        Examples.assertSameResult(unbroken, resumed, CHANGING.get("particles"));
    }

    @Test
    void agentsResumeBitForBitOnMpiAndFindTheirIslandsOnOtherRanks() {
        Examples.runHere(3, "agents", unbroken, 7, 60);
        Examples.run(Engine.MPI, 3, "agents", resumed, "--size", 7, "--steps", 23)
                .successfulOutput();
        assertThat(Examples.run(Engine.MPI, 3, "agents", resumed, "--size", 7, "--steps", 60)
                        .successfulOutput())
                .contains("Resuming at step 23")
                .doesNotContain("WARN");
        Examples.assertSameResult(unbroken, resumed, "archipelago/animals/id", "archipelago/animals/energy");

        assertThat(Examples.run(Engine.MPI, 2, "agents", resumed, "--size", 7, "--steps", 61)
                        .successfulOutput())
                .contains("starts a new stream");
        Examples.judge(resumed, """
                island, ids = last['archipelago/animals/island'], last['archipelago/animals/id']
                assert set(last['archipelago/animals/class']) == {0, 1} and len(set(ids)) == len(ids)
                assert (np.diff((island >= 4).astype(int)) >= 0).all() and set(island) == set(range(7))
                born = last['archipelago/births'].sum()
                assert born > 7 * 44 and len(ids) < born
                """);
    }
}
