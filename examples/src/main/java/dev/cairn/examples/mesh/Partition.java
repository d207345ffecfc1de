package dev.cairn.examples.mesh;

import dev.cairn.api.Communicator;
import dev.cairn.api.IndexMap;
import dev.cairn.examples.common.Halo;
import dev.cairn.examples.common.Halo.Route;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One rank's share of a mesh.
 *
 * @param nodes the nodes that it owns, and the ghosts that complete their triangles
 * @param triangles the triangles that touch an owned node, as local rows
 * @param halo the exchange that fills the ghosts
 */
record Partition(IndexMap nodes, int[][] triangles, Halo halo) {
    /** Cuts the mesh into strips of equally many nodes. Local. */
    static Partition of(Mesh mesh, Communicator world) {
        int[] owners = strips(mesh, world.size());
        // In the mesh's own order, a node's sums are the same to the bit on any partition.
        List<int[]> touching = Stream.of(mesh.triangles)
                .filter(triangle -> IntStream.of(triangle).anyMatch(node -> owners[node] == world.rank()))
                .toList();
        int[] nodes = touching.stream()
                .flatMapToInt(IntStream::of)
                .distinct()
                .sorted()
                .toArray();
        boolean[] owned = new boolean[nodes.length];
        for (int row = 0; row < nodes.length; row++) {
            owned[row] = owners[nodes[row]] == world.rank();
        }
        int[][] triangles = touching.stream()
                .map(triangle -> IntStream.of(triangle)
                        .map(node -> Arrays.binarySearch(nodes, node))
                        .toArray())
                .toArray(int[][]::new);
        return new Partition(
                IndexMap.of(owners.length, IntStream.of(nodes).asLongStream().toArray(), owned),
                triangles,
                halo(triangles, IntStream.of(nodes).map(node -> owners[node]).toArray(), world));
    }

    private static int[] strips(Mesh mesh, int ranks) {
        List<Integer> leftToRight = IntStream.range(0, mesh.points.length)
                .boxed()
                .sorted(Comparator.comparingDouble(node -> mesh.points[node][0]))
                .toList();
        int[] owners = new int[mesh.points.length];
        for (int place = 0; place < owners.length; place++) {
            owners[leftToRight.get(place)] = (int) ((long) place * ranks / owners.length);
        }
        return owners;
    }

    /** Two ranks swap the nodes that share a triangle. Rows are in global order, so both list them alike. */
    private static Halo halo(int[][] triangles, int[] ownerOfRow, Communicator world) {
        Map<Integer, BitSet> sends = new TreeMap<>();
        Map<Integer, BitSet> receives = new TreeMap<>();
        for (int[] triangle : triangles) {
            for (int mine : triangle) {
                for (int theirs : triangle) {
                    if (ownerOfRow[mine] == world.rank() && ownerOfRow[theirs] != world.rank()) {
                        sends.computeIfAbsent(ownerOfRow[theirs], rank -> new BitSet())
                                .set(mine);
                        receives.computeIfAbsent(ownerOfRow[theirs], rank -> new BitSet())
                                .set(theirs);
                    }
                }
            }
        }
        return new Halo(world, routes(sends), routes(receives));
    }

    private static List<Route> routes(Map<Integer, BitSet> rowsByRank) {
        return rowsByRank.entrySet().stream()
                .map(rows ->
                        new Route(rows.getKey(), 0, rows.getValue().stream().toArray()))
                .toList();
    }
}
