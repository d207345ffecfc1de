package dev.cairn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.testkit.Engine;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HeatTest {
    @TempDir
    static Path unbroken;

    @TempDir
    Path directory;

    @BeforeAll
    static void runUnbroken() {
        Examples.runHere(1, "heat", unbroken, 13, 40);
    }

    @ParameterizedTest
    @EnumSource
    void resumesOnOtherRanksWithTheSameBits(Engine engine) {
        Path out = directory.resolve("a run");
        assertThat(Examples.run(engine, 4, "heat", out, "--size", 13, "--steps", 17)
                        .successfulOutput())
                .contains("Starting at step 0 on 4 ranks", "Committed step 10 of 17", "Committed step 17 of 17")
                .doesNotContain("WARN");
        assertThat(Examples.run(engine, 3, "heat", out, "--size", 13, "--steps", 40)
                        .successfulOutput())
                .contains("Resuming at step 17 on 3 ranks", "Committed step 40 of 40");

        Examples.assertSameResult(unbroken, out, "heat/temperature");
    }

    @Test
    void solvesTheHeatEquation() {
        Examples.judge(unbroken, """
                assert (first['heat@step'], last['heat@step']) == (10, 40)
                t = first['heat/temperature']
                for _ in range(30):
                    p = np.pad(t, 1, constant_values=293.15)
                    around = sum(np.roll(p, by, axis) for by in (-1, 1) for axis in range(3))[1:-1, 1:-1, 1:-1]
                    t = t + last['heat@dt'] * (around - 6 * t)
                assert t.shape == (13, 13, 13) and np.allclose(t, last['heat/temperature'], rtol=1e-12)
                """);
    }
}
