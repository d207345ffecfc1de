package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.api.Compression;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.session.Cairn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar, on a heap that is smaller than its files. */
class JarIT {
    @TempDir
    Path directory;

    private ProcessBuilder jar(Object... args) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return new ProcessBuilder(Stream.concat(Stream.of(java, "-Xmx48m", "-jar", "target/cairn.jar"), Stream.of(args))
                        .map(String::valueOf)
                        .toList())
                .redirectError(directory.resolve("err").toFile());
    }

    private Run finish(Process process) throws Exception {
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
            Path out = directory.resolve("out");
            return new Run(
                    process.exitValue(),
                    Files.exists(out) ? Files.readString(out) : "",
                    Files.readString(directory.resolve("err")));
        } finally {
            process.destroyForcibly();
        }
    }

    private Run run(Object... args) throws Exception {
        return finish(
                jar(args).redirectOutput(directory.resolve("out").toFile()).start());
    }

    /** 192 MiB of cells. */
    private Path large(Compression compression, double lastCell) {
        long[] shape = {24, 1024, 1024};
        double[] plane = new double[1 << 20];
        try (Session session = Cairn.builder()
                .directory(directory)
                .compression(compression)
                .build()
                .openSession()) {
            session.begin();
            for (int z = 0; z < shape[0]; z++) {
                double last = z == shape[0] - 1 ? lastCell : 0;
                session.writeLazily(
                        "x", Block.of(shape, new long[] {z, 0, 0}, new long[] {1, 1024, 1024}), double[].class, () -> {
                            plane[plane.length - 1] = last;
                            return plane;
                        });
            }
            return session.commit().checkpoint().path();
        }
    }

    @Test
    void verifiesAndComparesInBoundedMemoryWithNoNoise() throws Exception {
        Path a = large(Compression.NONE, 0);
        Path b = large(Compression.zstd(1), 1);
        Run verify = run("verify", directory).exits(0);
        Run diff = run("diff", a, b).exits(1);
        assertThat(verify.out()).endsWith("2 ok\n");
        assertThat(diff.out()).contains("1 cell differs", "[23, 1023, 1023]");
        assertThat(verify.err() + diff.err()).isEmpty();
    }

    @Test
    void aWarningOfTheLibraryAppearsOnce() throws Exception {
        Samples.damage(Samples.file(Samples.run(directory, 4), 3));
        assertThat(run("prune", directory, "--keep-last=2").refusal(1)).contains("does not count");
    }

    @Test
    void aClosedPipeIsOneLine() throws Exception {
        // More than a pipe holds, so the command is still writing when the pipe closes.
        Path file = Samples.commit(
                directory,
                session -> IntStream.range(0, 2000).forEach(i -> session.write("x" + i, Rows.of(1), new int[1])));
        Process process = jar("show", file, "--json").start();
        process.getInputStream().close();
        assertThat(finish(process).refusal(3)).contains("Cannot write the output");
    }
}
