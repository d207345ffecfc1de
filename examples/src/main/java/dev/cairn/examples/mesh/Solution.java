package dev.cairn.examples.mesh;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.api.IndexMap;
import java.util.Arrays;
import java.util.stream.LongStream;

/** A dye that diffuses in a closed basin: linear finite elements with a lumped mass. */
@Checkpointed("solution")
final class Solution {
    private static final double DT = 0.05;

    /** A commit stores the owned nodes, and a load fills the ghosts too. */
    @Decomposition
    private final IndexMap nodes;

    @FieldArray
    @Finite
    final double[] concentration;

    private final double[][] points;
    private final int[][] triangles;
    private final double[] mass;
    private final double[] inflow;

    Solution(Mesh mesh, Partition partition) {
        nodes = partition.nodes();
        triangles = partition.triangles();
        points = LongStream.of(nodes.indices())
                .mapToObj(node -> mesh.points[(int) node])
                .toArray(double[][]::new);
        concentration = new double[nodes.count()];
        inflow = new double[nodes.count()];
        mass = new double[nodes.count()];
        for (int[] triangle : triangles) {
            for (int row : triangle) {
                mass[row] += area(triangle) / 3;
            }
        }
    }

    /** Fills a quarter circle around the first corner with dye. */
    void initialise(double radius) {
        Arrays.setAll(concentration, row -> StrictMath.hypot(points[row][0], points[row][1]) < radius ? 1 : 0);
    }

    /** One explicit step. The ghosts must be up to date, and are out of date afterwards. */
    void advance() {
        Arrays.fill(inflow, 0);
        for (int[] triangle : triangles) {
            double area = area(triangle);
            for (int corner = 0; corner < 3; corner++) {
                int a = triangle[(corner + 1) % 3];
                int b = triangle[(corner + 2) % 3];
                double[] p = points[triangle[corner]];
                double dot =
                        (points[a][0] - p[0]) * (points[b][0] - p[0]) + (points[a][1] - p[1]) * (points[b][1] - p[1]);
                // An edge conducts by half the cotangent of the angle that faces it.
                double flux = dot / (4 * area) * (concentration[b] - concentration[a]);
                inflow[a] += flux;
                inflow[b] -= flux;
            }
        }
        Arrays.setAll(concentration, row -> concentration[row] + DT * inflow[row] / mass[row]);
    }

    private double area(int[] triangle) {
        double[] a = points[triangle[0]];
        double[] b = points[triangle[1]];
        double[] c = points[triangle[2]];
        return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
}
