package dev.cairn.examples.mesh;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The whole mesh. With no decomposition, it is the same on all ranks, is stored once, and loads at its stored size. */
@Checkpointed("mesh")
final class Mesh {
    /** The two coordinates of each node. */
    @FieldArray
    double[][] points = {};

    /** The three nodes of each triangle, anticlockwise. */
    @FieldArray
    int[][] triangles = {};

    /** Stands in for a mesh generator: a square of jittered nodes about 1 apart, joined by random diagonals. */
    void generate(int side) {
        SplittableRandom random = new SplittableRandom(side);
        points = new double[side * side][];
        List<int[]> made = new ArrayList<>();
        for (int y = 0, node = 0; y < side; y++) {
            for (int x = 0; x < side; x++, node++) {
                points[node] = new double[] {x + 0.3 * random.nextDouble(), y + 0.3 * random.nextDouble()};
                if (x > 0 && y > 0) {
                    int[] quad = {node, node - 1, node - 1 - side, node - side};
                    int cut = random.nextInt(2);
                    made.add(new int[] {quad[cut], quad[cut + 1], quad[cut + 2]});
                    made.add(new int[] {quad[cut + 2], quad[(cut + 3) % 4], quad[cut]});
                }
            }
        }
        triangles = made.toArray(int[][]::new);
    }
}
