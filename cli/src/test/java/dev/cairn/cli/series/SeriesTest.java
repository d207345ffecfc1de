package dev.cairn.cli.series;

import static dev.cairn.cli.Run.cairn;
import static dev.cairn.cli.series.Runs.ramp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Compression;
import dev.cairn.api.LimitException;
import dev.cairn.api.Rows;
import dev.cairn.cli.Run;
import dev.cairn.session.Cairn;
import dev.cairn.session.SeriesFile;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The HDF5 file, as h5py and xarray read it, and the command's refusals. */
@Timeout(60)
class SeriesTest {
    @TempDir
    Path directory;

    /** Runs Python with the series open as {@code f}, in a working directory that has no checkpoint. */
    private static String h5py(Path series, String script) {
        return Judges.h5py(
                "import h5py, os, sys, numpy as np\nos.chdir('/')\nf = h5py.File(sys.argv[1], 'r')\n" + script, series);
    }

    private String h5py(String script) {
        return h5py(directory.resolve("series.h5"), script);
    }

    private Path checkpoint(int sequence) {
        return directory.resolve("checkpoint-00000" + sequence + ".h5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "deflate:1"})
    void showsEveryCheckpointAfterTheTreeHasMoved(String compression) throws IOException {
        Path run = directory.resolve("before/run 100%b");
        Runs.write(
                Cairn.builder().directory(run).compression(Compression.of(compression)),
                3,
                (session, step) -> ramp(session, "a/50%b %", step, 20, 30, 40));
        Path series = directory.resolve("before/all.h5");

        Run made = cairn("series", run, "-o", series).exits(0);
        Files.move(directory.resolve("before"), directory.resolve("after"));

        assertThat(made.err()).isEmpty();
        assertThat(made.out()).contains("all.h5: 1 array over 3 checkpoints", "all.xdmf: 1 field from time 1.0 to 3.0");
        assertThat(Files.size(directory.resolve("after/all.h5"))).isLessThan(10_000);
        assertThat(h5py(directory.resolve("after/all.h5"), """
                a = f['a/50%b %']
                expected = np.arange(24000).reshape(20, 30, 40) + 100 * np.arange(1, 4).reshape(3, 1, 1, 1)
                print(a.is_virtual, np.array_equal(a[:], expected), a[:, 1, 2, 3].tolist())
                print(f['time'][:].tolist(), f['sequence'][:].tolist(), f.attrs['files'][2])
                """))
                .isEqualTo(
                        "True True [1383.0, 1483.0, 1583.0]\n[1.0, 2.0, 3.0] [1, 2, 3] run 100%b/checkpoint-000003.h5\n");
    }

    @Test
    void aDeletedCheckpointReadsAsTheFillOfEachType() throws IOException {
        Runs.write(directory, 2, (session, step) -> Runs.everyType(session, "t"));
        cairn("series", directory).exits(0);
        Files.delete(checkpoint(1));

        assertThat(h5py("for name, a in f['t'].items():\n  if a.is_virtual: print(name, a.dtype, a[:, 0].tolist())"))
                .isEqualTo("""
                boolean int8 [[-128, -128], [1, 0]]
                byte int8 [[-128, -128], [-1, 2]]
                char uint16 [[65535, 65535], [60000, 2]]
                double float64 [[nan, nan], [-1.0, 2.5]]
                float float32 [[nan, nan], [-1.0, 2.5]]
                int int32 [[-2147483648, -2147483648], [-1, 2]]
                long int64 [[-9223372036854775808, -9223372036854775808], [-1, 1152921504606846976]]
                short int16 [[-32768, -32768], [-1, 2]]
                """);
    }

    @Test
    void arraysThatComeAndGoHaveGapsAndThoseThatChangeAreLeftOut() {
        Runs.write(directory, 3, (session, step) -> {
            session.write("particles", Rows.of(step), new double[step]);
            session.write("none", Rows.of(0), new double[0]);
            session.write("retyped", Runs.whole(1), step == 2 ? new int[1] : new float[1]);
            ramp(session, step == 1 ? "split" : "split/part", step, 1);
            if (step != 2) {
                ramp(session, "sometimes", step, 1);
            }
        });

        assertThat(cairn("series", directory).exits(0).err())
                .hasLineCount(3)
                .containsSubsequence(
                        "/particles is left out", "its shape is [3] and [2] in checkpoints 3 and 2",
                        "/retyped is left out", "its type is float and int",
                        "/split is left out", "a group in another checkpoint");
        assertThat(
                        h5py(
                                "print(f['sometimes'][:, 0].tolist(), f['split/part'][:, 0].tolist(), f['none'][:].shape, 'particles' in f, 'retyped' in f)"))
                .isEqualTo("[100.0, nan, 300.0] [nan, 200.0, 300.0] (3, 0) False False\n");
    }

    @Test
    void theUsersNamesWinOverThoseOfTheSeries() {
        Runs.write(
                directory,
                2,
                (session, step) -> Stream.of("time", "time_", "time_0", "sequence/a")
                        .forEach(path -> ramp(session, path, step, 1)));
        cairn("series", directory).exits(0);

        assertThat(h5py("""
                print(*(f[name][1, 0] for name in ('time', 'time_', 'time_0', 'sequence/a')))
                print(*((f.attrs[name], f[f.attrs[name]][:].tolist()) for name in ('time_dataset', 'sequence_dataset')))
                """)).isEqualTo("200.0 200.0 200.0 200.0\n('/time__', [1.0, 2.0]) ('/sequence_', [1, 2])\n");
    }

    @Test
    void xarrayShowsTheAxesAndTheUnits() {
        Runs.Flow.run(directory, 0.1f, 0.25f);
        cairn("series", directory, "--time", "flow/time").exits(0);

        assertThat(Judges.conda("""
                import sys, xarray
                for engine in ('netcdf4', 'h5netcdf'):
                    heat = xarray.open_datatree(sys.argv[1], engine=engine)['flow'].heat
                    print(heat.dims, heat.units, heat.sel(time=0.25).values[1].tolist())
                """, directory.resolve("series.h5")))
                .isEqualTo("('time', 'y', 'x_') K [203.0, 204.0, 205.0]\n".repeat(2));
    }

    @Test
    void whereARunWentBackItsLastAttemptCounts() {
        Runs.Flow.run(directory, 0.1f, 0.2f, 0.3f, Float.NaN, 0.2f, 0.4f);

        Run run = cairn("series", directory, "--time", "/flow/time", "--json").exits(0);

        assertThat(run.json().get("sequences")).hasToString("[1,5,6]");
        assertThat(run.err())
                .hasLineCount(2)
                .contains("Checkpoint 4 left out: no finite number", "Checkpoints 2, 3 left out: a later");
        assertThat(h5py("print(f['time'][:].tolist(), f['flow/heat'][:, 0, 0].tolist())"))
                .isEqualTo("[0.1, 0.2, 0.4] [100.0, 500.0, 600.0]\n");
    }

    @Test
    void takesTheChosenCheckpointsAndArraysWithTheTimeOfATag() {
        Runs.write(directory, 4, (session, step) -> {
            session.tag("t", step + "e-3");
            Stream.of("a/x", "ab/x", "c").forEach(path -> ramp(session, path, step, 1));
        });

        Run run = cairn("series", directory, "--every", 2, "--only", "a", "--only", "/c", "--time", "t", "--json");

        assertThat(run.exits(0).json().get("times")).hasToString("[0.002,0.004]");
        assertThat(run.json().get("arrays")).hasToString("[\"/a/x\",\"/c\"]");
    }

    @Test
    void skipsDamagedCheckpointsWithAWarning() throws IOException {
        Runs.write(directory, 3, (session, step) -> ramp(session, "a", step, 100));
        Files.write(checkpoint(1), Arrays.copyOf(Files.readAllBytes(checkpoint(1)), 300));
        byte[] bytes = Files.readAllBytes(checkpoint(2));
        bytes[200] ^= 1; // a cell
        Files.write(checkpoint(2), bytes);

        Run quick = cairn("series", directory, "--json").exits(1);
        Run thorough = cairn("series", directory, "--json", "--verify").exits(1);

        assertThat(quick.err()).hasLineCount(1).contains("checkpoint-000001.h5");
        assertThat(quick.json().get("sequences")).hasToString("[2,3]");
        assertThat(thorough.err())
                .hasLineCount(2)
                .contains("checkpoint-000002.h5")
                .doesNotContain("Cairn.openUnchecked");
        assertThat(thorough.json().get("sequences")).hasToString("[3]");
    }

    @Test
    void refusesInOneLineAndWritesNothing() throws IOException {
        assertThat(cairn("series", directory).refusal(3)).contains("no readable checkpoint");
        Runs.Flow.run(directory, 1);
        Path copy = Files.copy(checkpoint(1), directory.resolve("best.h5"));

        assertThat(cairn("series", directory.resolve("absent")).refusal(3)).contains("does not exist");
        assertThat(cairn("series", directory, "--every", 0).refusal(2)).contains("--every");
        assertThat(cairn("series", directory, "--time", "flow/tiem").refusal(3)).contains("flow/tiem");
        assertThat(cairn("series", directory, "--only", "flo").refusal(3)).contains("/flo");
        assertThat(cairn("series", directory, "-o", directory).refusal(3)).contains("not a regular file");
        assertThat(cairn("series", directory, "-o", directory.resolve("absent/s.h5"))
                        .refusal(3))
                .contains("Cannot write");
        for (Path precious : List.of(checkpoint(1), checkpoint(2))) {
            assertThat(cairn("series", directory, "-o", precious).refusal(3)).contains("is a checkpoint");
        }
        assertThat(cairn("series", directory, "-o", copy).refusal(3)).contains("is not an earlier series");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("checkpoint-000001.h5", "best.h5");
        assertThat(copy).hasSameBinaryContentAs(checkpoint(1));
    }

    @Test
    void theLibraryRefusesASeriesPastItsLimits() {
        Runs.write(directory, 1, (session, step) -> ramp(session, "a", step, 1));
        SeriesFile series = new SeriesFile();
        try (CheckpointReader reader = Cairn.open(checkpoint(1))) {
            assertThatThrownBy(
                            () -> series.add(reader, "c.h5", 0, Collections.nCopies(SeriesFile.MAX_MAPPINGS + 1, "a")))
                    .isInstanceOf(LimitException.class);
            IntStream.range(0, SeriesFile.MAX_CHECKPOINTS)
                    .forEach(time -> series.add(reader, "c.h5", time, List.of("a")));
            assertThatThrownBy(() -> series.add(reader, "c.h5", 0, List.of()))
                    .hasMessageContaining("a finite time of its own");
            assertThatThrownBy(() -> series.add(reader, "c.h5", -1, List.of())).isInstanceOf(LimitException.class);
        }
    }

    @Test
    void replacesOnlyAnEmptyFileOrAnEarlierSeries() throws IOException {
        Runs.Flow.run(directory, 1);
        Path hdf5 = directory.resolve("initial.h5");
        Path xdmf = directory.resolve("initial.xdmf");
        Judges.h5py("import h5py, sys\nwith h5py.File(sys.argv[1], 'w') as f: f['precious'] = [1.0]", hdf5);
        byte[] precious = Files.readAllBytes(hdf5);

        assertThat(cairn("series", directory, "-o", hdf5).refusal(3)).contains("initial.h5 exists and is not");
        assertThat(hdf5).hasBinaryContent(precious);
        assertThat(xdmf).doesNotExist();

        Files.write(hdf5, new byte[0]);
        Files.writeString(xdmf, "<Xdmf/>");
        assertThat(cairn("series", directory, "-o", hdf5).refusal(3)).contains("initial.xdmf exists and is not");
        assertThat(hdf5).isEmptyFile();
        assertThat(xdmf).hasContent("<Xdmf/>");

        Files.delete(xdmf);
        cairn("series", directory, "-o", hdf5).exits(0);
        cairn("series", directory, "-o", hdf5).exits(0);
    }

    @Test
    void neitherFileAppearsIfTheSecondCannotBeWritten() {
        Destination files = Destination.at(directory.resolve("series.h5"));

        assertThatThrownBy(() -> files.hdf5().writeWith(out -> out.write(1), files.xdmf(), out -> {
                    throw new IOException("No space left on device");
                }))
                .hasMessageContaining("series.xdmf: No space left");
        assertThat(directory).isEmptyDirectory();
    }

    @Checkpointed("g")
    static final class Metres {
        @Decomposition
        final Block block = Runs.whole(1);

        @FieldArray(units = "m")
        final double[] depth = {1000};

        @FieldArray
        @Axes("x")
        final double[] heat = {1};
    }

    @Checkpointed("g")
    static final class Kilometres {
        @Decomposition
        final Block block = Runs.whole(1);

        @FieldArray(units = "km")
        final double[] depth = {1};

        @FieldArray
        @Axes("y")
        final double[] heat = {1};
    }

    @Test
    void aNewestCheckpointWithoutUnitsOrAxesHidesNoChange() {
        Runs.write(directory, 1, (session, step) -> session.persist(new Metres()));
        Runs.write(directory, 1, (session, step) -> session.persist(new Kilometres()));
        Runs.write(
                directory,
                1,
                (session, step) -> Stream.of("g/depth", "g/heat").forEach(path -> ramp(session, path, step, 1)));

        assertThat(cairn("series", directory).exits(0).err())
                .containsSubsequence(
                        "/g/depth is left out", "km", "in checkpoints 2 and 1", "/g/heat is left out", "axes differ");
    }

    @Checkpointed("wide")
    static final class Wide {
        @Decomposition
        @Axes({"y", "x"})
        final Block plane = Block.of(new long[] {2, 1L << 28}, new long[2], new long[] {2, 2});

        @Decomposition
        final Block line = Runs.whole(2);

        @FieldArray(on = "plane", sparse = true)
        final double[] v = {1, 2, 3, 4};

        @FieldArray(on = "line")
        final double[] y = {0, 1};
    }

    @Test
    void xdmfDoesNotListThePositionsOfAVastAxis() {
        Runs.write(directory, 1, (session, step) -> session.persist(new Wide()));

        assertThat(cairn("series", directory).exits(0).err()).contains("/wide/v is left out", "series.xdmf", "100,000");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aLinkIsFollowedAndANamedPipeIsRefused() throws IOException, InterruptedException {
        Runs.Flow.run(directory, 1);
        Files.createSymbolicLink(checkpoint(1), Files.move(checkpoint(1), directory.resolve("moved.h5")));
        cairn("series", directory).exits(0);
        assertThat(new ProcessBuilder("mkfifo", checkpoint(6).toString())
                        .start()
                        .waitFor())
                .isZero();

        assertThat(cairn("series", directory).refusal(3)).contains("checkpoint-000006.h5", "Not a regular file");
        assertThat(cairn("prune", directory, "--keep-last", 1).refusal(3)).contains("Not a regular file");
    }
}
