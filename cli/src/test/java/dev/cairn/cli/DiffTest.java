package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.Compression;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiffTest {
    @TempDir
    Path directory;

    private Run diff(Object a, Object b, String... options) {
        return Run.cairn(Stream.concat(
                        Stream.of("diff", "--json", Samples.holding(directory, a), Samples.holding(directory, b)),
                        Stream.of(options))
                .toArray());
    }

    private static String at(Run run, String pointer) {
        return run.exits(1).json().at("/differences/0/" + pointer).toString();
    }

    @Test
    void integersAreExact() {
        assertThat(at(
                        diff(
                                new long[] {Long.MAX_VALUE, Long.MIN_VALUE + 1, Long.MIN_VALUE},
                                new long[] {Long.MAX_VALUE - 1, Long.MAX_VALUE, Long.MAX_VALUE}),
                        "largest"))
                .contains("\"index\":[2]", "\"difference\":18446744073709551615");
        diff(new long[] {Long.MAX_VALUE}, new long[] {Long.MAX_VALUE - 2}, "--atol=2")
                .exits(0);
        diff(new long[] {Long.MAX_VALUE}, new long[] {Long.MAX_VALUE - 3}, "--atol=2.9")
                .exits(1);
        diff(new long[] {Long.MAX_VALUE}, new long[] {Long.MIN_VALUE}, "--atol=1e19")
                .exits(1);
        diff(new long[] {Long.MAX_VALUE}, new long[] {Long.MIN_VALUE}, "--atol=1e20")
                .exits(0);
        assertThat(at(diff(new long[] {Long.MAX_VALUE}, new double[] {0x1p63}), "first/difference"))
                .isEqualTo("1.0");
        diff(new double[] {0x1p53}, new long[] {(1L << 53) + 1}).exits(1);
    }

    @Test
    void typesDoNotMatter() {
        diff(new float[] {0.1f, -0f, Float.NaN}, new double[] {0.1f, 0, Double.NaN})
                .exits(0);
        diff(new byte[] {-3, 7}, new long[] {-3, 7}).exits(0);
        diff(new long[] {-3, Long.MIN_VALUE}, new float[] {-3, -0x1p63f}).exits(0);
        diff(new boolean[] {true, false}, new char[] {1, 0}).exits(0);
        diff(new int[0], new double[0]).exits(0);
    }

    @Test
    void toleranceNeverExcusesNanOrInfinity() {
        double infinity = Double.POSITIVE_INFINITY;
        diff(new double[] {100, infinity}, new double[] {101, infinity}, "--rtol=0.01")
                .exits(0);
        diff(new double[] {100}, new double[] {101}, "--rtol=0.004", "--atol=0.5")
                .exits(1);
        Run run = diff(new double[] {1, 1, 1}, new double[] {2, infinity, Double.NaN}, "--rtol=1");
        assertThat(at(run, "first")).contains("[1]", "\"Infinity\"");
        assertThat(at(run, "largest")).contains("[2]", "\"NaN\"");
        diff(new int[1], new int[1], "--atol=NaN").refusal(2);
    }

    @Test
    void firstIsInRowMajorOrderWhateverTheLayout() {
        long[] shape = {1500, 1500};
        SessionFactory factory = Cairn.builder()
                .directory(directory)
                .compression(Compression.zstd(1))
                .build();
        Ranks.threads(3, world -> {
            Block columns = Block.of(shape, new long[] {0, 500L * world.rank()}, new long[] {1500, 500});
            float[][] cells = new float[1500][500];
            cells[20 - world.rank()][7] = 1;
            cells[900 - world.rank()][8] = 5;
            try (Session session = factory.openSession(world)) {
                session.begin();
                session.write("x", columns, cells);
                session.commit();
            }
        });
        Path zeros = Samples.plain(
                directory.resolve("zeros.h5"), "f.create_dataset('x', (1500, 1500), '>f8', chunks=(1500, 70))");
        assertThat(Run.cairn("diff", Samples.file(directory, 1), zeros).exits(1).out())
                .contains(
                        "/x: 6 cells differ",
                        "first   [18, 1007]: 1.0 vs 0.0",
                        "largest [898, 1008]: 5.0 vs 0.0, off by 5.0");
    }

    @Checkpointed("mesh")
    static final class Patch {
        @Decomposition
        final Block block;

        @FieldArray(sparse = true, components = 2)
        final double[] u = new double[2 * 16 * 16];

        Patch(long side, long at, double last) {
            block = Block.of(new long[] {side, side}, new long[] {at, at}, new long[] {16, 16});
            u[u.length - 1] = last;
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {100, 100_000_000})
    void sparseArraysAreReadWhereEitherHasPieces(long side) {
        Path a = Samples.commit(
                directory,
                session ->
                        List.of(new Patch(side, 3, 1), new Patch(side, 40, 0)).forEach(session::persist));
        Path b = Samples.commit(
                directory,
                session -> List.of(new Patch(side, 3, 1), new Patch(side, side - 16, 2))
                        .forEach(session::persist));
        Run.cairn("diff", a, a).exits(0);
        for (Run run : List.of(Run.cairn("diff", "--json", a, b), Run.cairn("diff", "--json", b, a))) {
            assertThat(at(run, "count")).isEqualTo("1");
            assertThat(at(run, "first/index")).isEqualTo("[" + (side - 1) + "," + (side - 1) + ",1]");
        }
    }

    @Test
    void coversAttributesShapesAndWhatOnlyOneFileHas() {
        Path a = Samples.plain(
                directory.resolve("a.h5"),
                "f['g/x'] = [1, 2]; f['mine'] = [1]; f['s'] = 2.5; f['g'].attrs.update(v=[1, 2], same=3, gone='x')");
        Path b = Samples.plain(
                directory.resolve("b.h5"),
                "f['g/x'] = [[1, 2]]; f['s'] = 3.5; f['g'].attrs.update(v=[1, 2.5], same=3.0)");
        assertThat(Run.cairn("diff", a, b).exits(1).out().lines())
                .contains(
                        "/g: attribute gone: \"x\" vs absent",
                        "/g: attribute v[1]: 2 vs 2.5",
                        "/g/x: shape 2 vs 1 x 2",
                        "/mine: array only in " + a,
                        "/s: 1 cell differs",
                        "5 differences; 1 array compared");
        Run.cairn("diff", a, b, "--only=g", "--exclude=g/x", "--no-attributes").exits(0);
        Run.cairn("diff", a, b, "--only=typo").refusal(3);
    }

    @Test
    void whatCannotBeComparedIsNotEqual() {
        Path file = Samples.plain(directory.resolve("a.h5"), """
                f['words'] = 'text'
                f['big'] = np.array([2**63], 'u8')
                f.create_dataset('holes', (10**7, 10**7), 'f8', chunks=(64, 64))
                """);
        JsonNode json = Run.cairn("diff", file, file, "--json").exits(3).json();
        assertThat(json.get("equal").asBoolean()).isFalse();
        assertThat(json.get("notCompared").fieldNames()).toIterable().containsExactly("/big", "/holes", "/words");
    }

    @Checkpointed("mesh")
    static final class Inset {
        @Decomposition
        final Block window = Block.of(new long[] {100_000, 100_000}, new long[] {90_000, 90_000}, new long[] {1, 1});

        @FieldArray(sparse = true, components = 2)
        final double[] u = new double[2];

        Inset(double last) {
            u[1] = last;
        }
    }

    @Test
    void findsThePiecesOfClassesThatNameTheirDecompositionsDifferently() {
        Path a = Samples.commit(
                directory,
                session -> List.of(new Patch(100_000, 3, 1), new Inset(1)).forEach(session::persist));
        Path b = Samples.commit(
                directory,
                session -> List.of(new Patch(100_000, 3, 2), new Inset(5)).forEach(session::persist));

        Run run = Run.cairn("diff", "--json", a, b);

        assertThat(at(run, "count")).isEqualTo("2");
        assertThat(at(run, "largest/index")).isEqualTo("[90000,90000,1]");
    }
}
