package dev.cairn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.testkit.Needs;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial: its program is compiled, killed, resumed on other ranks, compared and drawn. */
@Tag("slow")
@Timeout(180)
class TutorialTest {
    private static final Path COMMAND =
            Path.of("..", "cli", "target", "cairn.jar").toAbsolutePath();

    @TempDir
    Path project;

    private Process start(Object... arguments) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(
                        Stream.concat(Stream.of(java), Stream.of(arguments).map(String::valueOf))
                                .toList())
                .directory(project.toFile())
                .redirectErrorStream(true)
                .start();
    }

    private Process orbits(int ranks, String directory) throws IOException {
        return start(
                "-cp", "." + File.pathSeparator + System.getProperty("java.class.path"), "Orbits", ranks, directory);
    }

    private static String outputOf(Process process) throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    @Test
    void aKilledRunResumesOnOtherRanksAndGivesAPicture() throws Exception {
        Needs.that(Files.exists(COMMAND), COMMAND + ", which the build of the module cli makes");
        String page = Files.readString(Path.of("../docs/tutorial.md"));
        Path source = Files.writeString(
                project.resolve("Orbits.java"), page.split("```java\n", -1)[1].split("```", -1)[0]);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()))
                .isZero();

        Process unbroken = orbits(2, "unbroken");
        Process killed = orbits(4, "out");
        try {
            while (killed.isAlive() && Files.notExists(project.resolve("out/checkpoint-000003.h5"))) {
                Thread.sleep(10);
            }
            killed.destroyForcibly().waitFor();
            assertThat(outputOf(orbits(3, "out")))
                    .containsPattern("Rank 2 starts at step 1?[1-9]00\\b")
                    .doesNotContain("WARN");
            outputOf(unbroken);
        } finally {
            killed.destroyForcibly();
            unbroken.destroyForcibly();
        }

        assertThat(outputOf(start("-jar", COMMAND, "diff", "out", "unbroken"))).contains("No differences");
        outputOf(start("-jar", COMMAND, "plot", "out", "galaxy/stars", "--color", "speed", "-o", "stars.png"));
        assertThat(project.resolve("stars.png")).isNotEmptyFile();
    }
}
