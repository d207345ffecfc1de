package dev.cairn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuickstartTest {
    @Test
    void theManualShowsThisProgram() throws IOException {
        String source = Files.readString(Path.of("src/main/java/dev/cairn/examples/Quickstart.java"));
        String sample = source.substring(source.indexOf("public class"), source.indexOf("// sample end"));
        assertThat(Files.readString(Path.of("../docs/grids.md"))).containsIgnoringWhitespaces(sample);
    }

    @Test
    void theSecondRunGoesOnFromTheFirst(@TempDir Path directory) {
        Job job = Job.of(Engine.THREADS, 4, Quickstart.class).jvmOptions("-Duser.dir=" + directory);

        assertThat(job.run().successfulOutput()).contains("Rank 3 is at step 10");
        assertThat(job.run().successfulOutput()).contains("Rank 3 is at step 20");

        assertThat(directory.resolve("out").toFile().list()).hasSize(3).contains("checkpoint-000020.h5");
        Examples.judge(directory.resolve("out"), """
                assert last['heat@step'] == 20 and last['heat/temperature'].shape == (64, 64, 64)
                assert np.allclose(last['heat/temperature'], 300 + 100 * 0.9 ** 20)
                """);
    }
}
