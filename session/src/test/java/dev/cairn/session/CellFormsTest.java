package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.Compression;
import dev.cairn.api.IndexMap;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Halos, ragged rows, texts, complex numbers and tensors. */
class CellFormsTest extends Strictly {
    @Checkpointed("wave")
    static class Wave {
        @Decomposition
        @Axes("x")
        final Block block;

        @FieldArray(complex = true)
        double[] psi;

        @FieldArray(complex = true, components = 2, componentsFirst = true)
        float[][] spinor;

        @FieldArray(componentShape = {2, 3})
        int[][][] stress;

        @FieldArray(
                componentShape = {2, 3},
                componentsFirst = true)
        int[] strain;

        Wave(Block block) {
            this.block = block;
        }

        static Wave of(int length, int ranks, int rank) {
            Wave wave = new Wave(Block.split(new long[] {length}, ranks, rank));
            int count = wave.block.arrayLength();
            int first = (int) wave.block.offset()[0];
            wave.psi = IntStream.range(2 * first, 2 * (first + count))
                    .asDoubleStream()
                    .toArray();
            wave.spinor = new float[2][2 * count];
            wave.stress = new int[count][][];
            wave.strain = IntStream.range(0, 6 * count)
                    .map(i -> (first + i % count) * 10 + i / count)
                    .toArray();
            for (int i = 0; i < count; i++) {
                wave.spinor[1][2 * i + 1] = first + i;
                wave.stress[i] = new int[][] {{first + i, 1, 2}, {3, 4, 5}};
            }
            return wave;
        }
    }

    @ParameterizedTest
    @CsvSource({"5, 1, none", "5, 3, none", "100000, 3, none", "100000, 2, deflate"})
    void h5pySeesComplexNumbersAndTensors(int length, int ranks, String codec) {
        cairn = builder().compression(Compression.of(codec)).build();
        save(ranks, rank -> List.of(Wave.of(length, ranks, rank)));
        assertThat(h5py("""
                g = f['wave']; n = len(g['psi']); i = np.arange(n)
                print(g['psi'].dtype, (g['psi'][:] == 2 * i + (2 * i + 1) * 1j).all(), g['spinor'].dtype, (g['spinor'][1] == i * 1j).all())
                print(g['stress'][4].tolist(), g['strain'][:, :, 4].tolist(), [d[0].name for d in g['stress'].dims], len(g['psi'].dims))
                """)).isEqualToIgnoringWhitespace("""
                complex128 True complex64 True
                [[4, 1, 2], [3, 4, 5]] [[40, 41, 42], [43, 44, 45]] ['/wave/x', '/wave/stress_component', '/wave/stress_component2'] 1
                """);
        on(2, (session, rank) -> {
            Wave wanted = Wave.of(length, 2, rank);
            Wave wave = new Wave(wanted.block);
            load(session, wave);
            assertThat(Arrays.deepEquals(
                            new Object[] {wave.psi, wave.spinor, wave.stress, wave.strain},
                            new Object[] {wanted.psi, wanted.spinor, wanted.stress, wanted.strain}))
                    .isTrue();
        });
    }

    @Checkpointed("mesh")
    static class Mesh {
        @Decomposition
        final IndexMap nodes;

        @FieldArray(ragged = true)
        long[][] neighbours;

        @FieldArray
        String[] labels;

        Mesh(int ranks, int rank) {
            nodes = IndexMap.of(
                    100,
                    LongStream.range(0, 100)
                            .map(i -> 99 - i)
                            .filter(i -> i % ranks == rank)
                            .toArray());
        }

        Mesh filled() {
            neighbours = LongStream.of(nodes.indices())
                    .mapToObj(
                            i -> i == 7 ? null : LongStream.range(i, i + i % 4).toArray())
                    .toArray(long[][]::new);
            labels = LongStream.of(nodes.indices())
                    .mapToObj(i -> i == 8 ? null : "ü".repeat((int) i % 3))
                    .toArray(String[]::new);
            return this;
        }
    }

    @Checkpointed("legend")
    static class Legend {
        @FieldArray
        String[] species;

        @FieldArray(ragged = true)
        int[][] reactions;

        @FieldArray(complex = true)
        double[][] modes;
    }

    @Test
    void raggedRowsAndTextsLoadOnAnyRanks() {
        Legend legend = new Legend();
        legend.species = new String[] {"H", "He"};
        legend.reactions = new int[][] {{1}, {2}};
        legend.modes = new double[][] {{1, 2, 3, 4}, {5, 6, 7, 8}};
        save(3, rank -> List.of(new Mesh(3, rank).filled(), legend));
        assertThat(h5py("""
                g = f['mesh/neighbours']; s = g['start'][11]
                print(g['values'][s:s + g['length'][11]], len(f['mesh/labels'].asstr()[2]), f['legend/species'][:], f['legend/reactions/start'][:], f['legend/modes'][1])
                """)).isEqualTo("[11 12 13] 2 [b'H' b'He'] [0 1] [5.+6.j 7.+8.j]");
        on(2, (session, rank) -> {
            Mesh mesh = new Mesh(2, rank);
            Legend loaded = new Legend();
            load(session, mesh, loaded);
            assertThat(List.of(mesh, loaded))
                    .usingRecursiveComparison()
                    .isEqualTo(List.of(new Mesh(2, rank).filled(), legend));
            commit(session);
        });
    }

    @Checkpointed("heat")
    static class Heat {
        @Decomposition
        Block block;

        @FieldArray(loadGhosts = true)
        int[][] u;
    }

    @Test
    void loadGhostsFillsTheHaloInsideTheArray() {
        Heat whole = new Heat();
        whole.block = Block.split(new long[] {3, 3}, 1, 0);
        whole.u = new int[][] {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
        save(whole);
        Heat corner = new Heat();
        corner.block = Block.of(new long[] {3, 3}, new long[] {0, 1}, new long[] {1, 2})
                .withGhosts(1);
        assertThat(restore(corner).u).isEqualTo(new int[][] {{0, 0, 0, 0}, {1, 2, 3, 0}, {4, 5, 6, 0}});
    }

    @Checkpointed("wrong")
    static class Wrong {
        @FieldArray(complex = true)
        int[] counts;

        @FieldArray(ragged = true)
        long[] flat;

        @FieldArray(componentShape = {3, 0})
        double[] tensor;

        @FieldArray(components = 2)
        String[] pairs;
    }

    @Test
    void optionsThatDoNotSuitAreMistakes() {
        assertThat(refusal(new Wrong()))
                .hasMessageContainingAll(
                        "4 mapping mistakes", "Wrong.counts", "Wrong.flat", "Wrong.tensor", "Wrong.pairs");
    }
}
