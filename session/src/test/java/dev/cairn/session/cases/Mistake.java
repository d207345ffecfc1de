package dev.cairn.session.cases;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import java.util.List;

/** Ways for four ranks to get a commit wrong, each with what the error must say. */
enum Mistake {
    OVERLAP("/grid/cells", "overlap", "[20, 0]", "rank 1", "rank 2"),
    GAP("/grid/cells", "gap", "[29, 0]"),
    LENGTH("/grid/cells", "rank 2", "a length of 79", "a length of 80"),
    SHAPE("/grid/cells", "shape", "[40, 8]", "[40, 9]", "rank 2"),
    TYPE("/grid/cells", "type", "double", "float", "rank 2"),
    ATTRIBUTE("step", "/clock", "7", "8", "rank 2");

    private static final int CULPRIT = 2;

    final List<String> words;

    @Checkpointed("grid")
    private record Doubles(
            @Decomposition Block block, @FieldArray double[] cells) {}

    @Checkpointed("grid")
    private record Floats(
            @Decomposition Block block, @FieldArray float[] cells) {}

    Mistake(String... words) {
        this.words = List.of(words);
    }

    /** Ten rows of a 40 by 8 grid, and a clock. */
    List<Object> stateOf(int rank) {
        Mistake made = rank == CULPRIT ? this : null;
        Block block = Block.of(new long[] {40, made == SHAPE ? 9 : 8}, new long[] {10L * rank, 0}, new long[] {
            made == GAP ? 9 : this == OVERLAP && rank == CULPRIT - 1 ? 11 : 10, 8
        });
        int length = block.arrayLength() - (made == LENGTH ? 1 : 0);
        return List.of(
                made == TYPE ? new Floats(block, new float[length]) : new Doubles(block, new double[length]),
                new Model.Clock(made == ATTRIBUTE ? 8 : 7));
    }
}
