package dev.cairn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.testkit.Judges;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command on checkpoints with tables, texts, complex numbers and tensors. */
class TablesTest {
    @TempDir
    Path directory;

    record Body(long id, double mass, String name, int[] links) {
        static Body of(long id) {
            return new Body(id, id / 2.0, "b" + id, IntStream.range(0, (int) id).toArray());
        }
    }

    @Checkpointed("sky")
    record Sky(@Table(key = "id") List<Body> bodies) {}

    private Path holding(Body... bodies) {
        return Samples.commit(directory, session -> session.persist(new Sky(List.of(bodies))));
    }

    @Test
    void diffPairsRowsByTheirKey() {
        Path first = holding(Body.of(1), Body.of(2), Body.of(3));
        Run.cairn("diff", first, holding(Body.of(3), Body.of(1), Body.of(2))).exits(0);
        Path changed = holding(new Body(3, 9, "longer", new int[] {0, 7, 2}), Body.of(4), Body.of(2));
        assertThat(Run.cairn("diff", first, changed).exits(1).out())
                .contains(
                        "1 row only in " + first + ", the first with id 1",
                        "1 row only in " + changed + ", the first with id 4",
                        "/sky/bodies/mass: 1 cell differs",
                        "[2], id 3: 1.5 vs 9.0",
                        "/sky/bodies/name: 1 text differs",
                        "longer",
                        "/sky/bodies/links/values: 1 cell differs",
                        "id 3: 1 vs 7",
                        "5 differences");
        assertThat(Run.cairn("diff", "--json", "--only", "sky/bodies/mass", first, changed)
                        .exits(1)
                        .json()
                        .at("/differences/2/first/key")
                        .toString())
                .isEqualTo("\"3\"");
    }

    @Checkpointed("mesh")
    record Mesh(
            @Decomposition IndexMap nodes,
            @FieldArray(ragged = true) long[][] links) {}

    @Test
    void diffDoesNotMindWhereRaggedItemsLie() {
        Path[] files = Stream.of(
                        new Mesh(IndexMap.of(2, new long[] {0, 1}), new long[][] {{1}, {2, 3}}),
                        new Mesh(IndexMap.of(2, new long[] {1, 0}), new long[][] {{2, 3}, {1}}),
                        new Mesh(IndexMap.of(2, new long[] {0, 1}), new long[][] {{1, 2}, {3}}))
                .map(mesh -> Samples.commit(directory, session -> session.persist(mesh)))
                .toArray(Path[]::new);
        Run.cairn("diff", files[0], files[1]).exits(0);
        assertThat(Run.cairn("diff", files[0], files[2]).exits(1).out()).contains("/mesh/links/length: 2 cells differ");
    }

    @Checkpointed("wave")
    record Wave(
            @Decomposition Block block,
            @FieldArray(complex = true) double[] psi,
            @FieldArray(componentShape = {2, 2}) double[] stress) {}

    @Test
    void showVerifyAndSeriesKnowTheNewCells() {
        Path file = Samples.commit(directory, session -> {
            session.persist(new Sky(List.of(Body.of(2))));
            session.persist(new Wave(Block.split(new long[] {2, 2}, 1, 0), new double[8], new double[16]));
        });
        assertThat(Run.cairn("show", file).exits(0).out())
                .contains("complex double", "key = ")
                .containsPattern("/sky/bodies/name +text .* 0");
        Run.cairn("verify", file).exits(0);
        assertThat(Run.cairn("series", directory).exits(0).err())
                .contains("/wave/psi", "/sky/bodies/name", "text or complex numbers");
        assertThat(Judges.h5py(
                        "import sys, h5py\nprint(h5py.File(sys.argv[1])['wave/stress'][:].shape)",
                        directory.resolve("series.h5")))
                .contains("(1, 2, 2, 2, 2)");
    }
}
