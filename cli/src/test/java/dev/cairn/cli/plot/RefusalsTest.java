package dev.cairn.cli.plot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cairn.cli.CairnCommand;
import dev.cairn.cli.Run;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalsTest {
    @TempDir
    static Path directory;

    private static Path file;

    @BeforeAll
    static void write() {
        file = Samples.array(directory, Samples.counting(12), 3, 4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            b                        | 3 | has no array /b; it has /a
            --at 0=3                 | 2 | has the indices 0 to 2
            --at 1=-5                | 2 | is out of range
            --at 1=2:2               | 2 | is empty
            --at 1=0.5               | 2 | whole numbers
            --at z=1                 | 2 | has no axis 'z'; its axes are 0, 1
            --at 0=1,0=2             | 2 | given twice
            --at 0=1,1=1             | 2 | No axis
            --at 0=1 -x 0            | 2 | both cut
            -x 1 -y 1                | 2 | the same axis
            --component 1            | 2 | no component axis
            --size 100000x100000     | 2 | 300 to 4096 pixels
            --size 4096x4096         | 2 | 3840x2160
            --min 2 --max 1          | 2 | less than
            --max NaN                | 2 | finite
            --log --min 0            | 2 | above 0
            --owners --log           | 2 | --log does not go with --owners
            --owners --unchecked     | 3 | does not record who owned
            """)
    void badInputGivesOneLine(String args, int exit, String message) {
        Path png = directory.resolve("refused.png");
        Run run = Run.cairn(Stream.concat(Stream.of("plot", file, "-o", png), Stream.of(args.split(" ")))
                .toArray());
        assertThat(run.refusal(exit)).contains(message);
        assertThat(png).doesNotExist();
    }

    @Test
    void onlyAPictureIsReplaced() throws IOException {
        Path disguised = Files.copy(file, directory.resolve("checkpoint.png"));
        assertThat(Run.cairn("plot", disguised, "-o", disguised).refusal(3)).contains("is not a PNG");
        assertThat(Run.cairn("plot", disguised, "-o", file).refusal(3)).contains("ends in .png");
        assertThat(Run.cairn("plot", file, "-o", directory.resolve("no/a.png")).refusal(3))
                .contains("not a writable directory");
        assertThat(disguised).hasSameBinaryContentAs(file);
    }

    @Test
    void anArrayThatWouldTakeYearsIsRefusedButCanBeNarrowed() {
        Path vast = directory.resolve("vast.h5");
        Judges.h5py("""
                import sys, h5py
                with h5py.File(sys.argv[1], "w") as f:
                    f.create_dataset("a", (10**6, 10**6), "f8", chunks=(100, 100))[5, 5] = 1
                    f.create_dataset("empty", (0, 3), "f8")
                """, vast);
        Path png = directory.resolve("vast.png");
        assertThat(Run.cairn("plot", vast, "a", "-o", png).refusal(3)).contains("Narrow it");
        assertThat(Run.cairn("plot", vast, "empty", "-o", png).refusal(3)).contains("nothing to draw");
        assertThat(Run.cairn("plot", vast, "-o", png).refusal(2)).contains("/a, /empty");
        assertThat(Picture.plot(vast, "a", "--at", "0=:9,1=:9").cell(5, 9, 5, 9))
                .isEqualTo(Colours.ofValue(1));
    }

    @Test
    void aHostWithoutFontsIsToldWhatToInstall() throws IOException, InterruptedException {
        assumeTrue(System.getProperty("os.name").equals("Linux"));
        Path output = directory.resolve("output.txt");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Duser.home=" + directory,
                        "-cp",
                        System.getProperty("java.class.path"),
                        CairnCommand.class.getName(),
                        "plot",
                        file.toString())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment()
                .put(
                        "FONTCONFIG_FILE",
                        Files.writeString(directory.resolve("fonts.conf"), "<fontconfig/>")
                                .toString());
        Process process = builder.start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(new Run(process.exitValue(), "", Files.readString(output)).refusal(3))
                .contains("fonts-dejavu-core");
    }
}
