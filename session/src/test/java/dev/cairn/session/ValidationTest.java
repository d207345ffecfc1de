package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.InvalidStateException;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.RankNames;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Positive;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run that has blown up must not replace its last good checkpoint. */
class ValidationTest extends OnThreads {
    private static final long[] SHAPE = {301, 203};

    @Checkpointed("heat")
    static final class Heat {
        @Decomposition
        final Block block;

        @FieldArray
        @Finite
        final double[] temperature;

        @PerPiece
        @Positive
        double dt = 0.1;

        Heat(Block block) {
            this.block = block;
            temperature = new double[block.arrayLength()];
            Arrays.fill(temperature, Double.NaN);
            Boxes.forEachCell(block, (local, global) -> temperature[local] = 1);
        }

        void set(long row, long column, double value) {
            Boxes.forEachCell(
                    block,
                    (local, global) ->
                            temperature[local] = global == row * SHAPE[1] + column ? value : temperature[local]);
        }
    }

    private static Heat heat(int rank) {
        return new Heat(Block.split(SHAPE, 3, rank).withGhosts(1));
    }

    /** Commits a sound state, keeping one checkpoint, and returns the failure of the next commit. */
    private Throwable blowUp(BiConsumer<Heat, Integer> change) {
        cairn = builder().keepLast(1).build();
        Throwable failure = failure(3, (session, rank) -> {
            Heat heat = heat(rank);
            commit(session, heat);
            change.accept(heat, rank);
            commit(session);
        });
        assertThat(files()).containsExactly("checkpoint-000001.h5");
        assertThat(create(1, Heat.class).get(0)).hasSize(3).allMatch(heat -> heat.dt == 0.1);
        return failure;
    }

    @ParameterizedTest
    @CsvSource({"NaN, 0, 0, 0", "Infinity, 199, 202, 1", "-Infinity, 257, 11, 2"})
    void theFirstCellThatIsNotFiniteIsNamedWithItsRankAndMember(double value, int row, int column, int owner) {
        assertThat(blowUp((heat, rank) -> {
                    heat.set(row, column, value);
                    heat.set(row + 1, 0, value);
                }))
                .isInstanceOf(InvalidStateException.class)
                .hasMessageContainingAll(
                        "/heat/temperature", RankNames.here(owner) + " reports", "[" + row + ", " + column + "]");
    }

    @Test
    void whereAllRanksHaveBlownUpTheCellIsTheFirstOfTheRankThatIsNamed() {
        assertThat(blowUp((heat, rank) -> Arrays.fill(heat.temperature, Double.NaN)))
                .hasMessageFindingMatch(
                        "rank (0 \\(on \\S+\\) reports.*\\[0|1 \\(on \\S+\\) reports.*\\[101|2 \\(on \\S+\\) reports.*\\[201), 0]");
    }

    @Test
    void aBrokenConstraintIsNamedWithItsRankAndMember() {
        assertThat(blowUp((heat, rank) -> heat.dt = rank == 2 ? -1 : 1))
                .isInstanceOf(InvalidStateException.class)
                .hasMessageContainingAll("rank 2", "dt", "/heat", "-1");
    }

    @Test
    void theFirstBadCellOfAMeshHasItsGlobalRowAndComponentAndGhostsDoNotCount() {
        @Checkpointed("mesh")
        record Mesh(
                @Decomposition IndexMap nodes,
                @FieldArray(components = 2) @Finite float[] velocity) {}
        float bad = Float.NaN;
        IndexMap nodes = IndexMap.of(3, new long[] {2, 0, 1, 0}, new boolean[] {true, false, true, true});
        assertThat(failure(
                        1,
                        (session, rank) ->
                                commit(session, new Mesh(nodes, new float[] {bad, 0, bad, bad, 0, bad, 0, 0}))))
                .hasMessageContainingAll("/mesh/velocity", "[1, 1]");
    }

    @Test
    void aBadParticleHasItsGlobalRowAndSpareRoomDoesNotCount() {
        @Checkpointed("ions")
        record Ions(
                @Decomposition Rows rows,
                @FieldArray @Finite double[] energy) {}
        assertThat(failure(
                        2,
                        (session, rank) -> commit(session, new Ions(Rows.of(2), new double[] {
                            0, rank == 1 ? Double.NaN : 0, Double.NaN
                        }))))
                .hasMessageContainingAll("rank 1", "/ions/energy", "[3]");
    }

    @Test
    void aConstraintThatFailsAfterALoadThrowsWithNoFallback() {
        @Checkpointed("clock")
        record Free(@Attribute int step) {}
        @Checkpointed("clock")
        record Bound(@Attribute @Max(5) int step) {}
        save(new Free(5));
        save(new Free(6));
        assertThat(failure(2, (session, rank) -> session.load(Bound.class)))
                .isInstanceOf(InvalidStateException.class)
                .hasMessageContainingAll("step", "6");
    }

    @Test
    void anArrayThatHasBecomeFiniteIsCheckedAtTheLoad() {
        @Checkpointed("line")
        record Free(@Decomposition Block block, @FieldArray double[] cells) {}
        @Checkpointed("line")
        record Bound(
                @Decomposition Block block,
                @FieldArray @Finite double[] cells) {}
        save(new Free(span(2, 0, 2), new double[] {0, Double.NaN}));
        assertThat(failure(2, (session, rank) -> load(session, new Bound(span(2, rank, rank + 1), new double[1]))))
                .isInstanceOf(InvalidStateException.class)
                .hasMessageContainingAll("rank 1", "/line/cells", "[1]");
    }
}
