package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A block of a cube whose cells tell their place, and the step that last changed them. */
@Checkpointed("cube")
final class Cube {
    static final long[] SHAPE = {48, 50, 52};
    static final int CELLS = 48 * 50 * 52;

    @Decomposition
    final Block block;

    @FieldArray(units = "K")
    @Axes({"z", "y", "x"})
    final double[] heat;

    @FieldArray
    @Axes({"z", "y", "x"})
    final int[] material;

    @Attribute
    long step;

    Cube(Block block) {
        this.block = block;
        heat = new double[block.arrayLength()];
        material = new int[block.arrayLength()];
    }

    /** Small blocks, dealt at random. */
    static List<Cube> scattered(int rank, int ranks) {
        return Boxes.deal(Boxes.grid(SHAPE, new long[] {8, 10, 13}), ranks, new Random(ranks)).get(rank).stream()
                .map(Cube::new)
                .toList();
    }

    Cube at(long now) {
        step = now;
        Boxes.forEachCell(block, (local, global) -> {
            heat[local] = now * 1e6 + global;
            material[local] = (int) global;
        });
        return this;
    }

    void assertIsAt(long now) {
        Cube expected = new Cube(block).at(now);
        assertThat(step).isEqualTo(now);
        assertThat(Arrays.equals(heat, expected.heat) && Arrays.equals(material, expected.material))
                .as("the cells of %s are right", block)
                .isTrue();
    }
}
