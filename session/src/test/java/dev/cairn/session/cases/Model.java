package dev.cairn.session.cases;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The state of the simulations in {@link Scenarios}. */
final class Model {
    static final long[] PLANE = {311, 257};
    static final long[] VOLUME = {47, 53, 61};
    static final Map<String, long[]> ZONES = Map.of(
            "inlet", new long[] {5, 7, 3},
            "wing", new long[] {67, 41, 29},
            "flap", new long[] {19, 23, 11},
            "wake", new long[] {31, 8, 16},
            "tip", new long[] {1, 1, 1});
    static final int NODES = 30_011;
    static final List<Integer> IONS = List.of(9_001, 0, 17, 20_000);

    private Model() {}

    @Checkpointed("grid")
    static final class Patch {
        @Decomposition
        final Block block;

        @FieldArray
        final double[] cells;

        Patch(Block block) {
            this.block = block;
            cells = new double[block.arrayLength()];
        }

        static Patch filled(Block block) {
            Patch patch = new Patch(block);
            System.arraycopy(Bits.of(block), 0, patch.cells, 0, patch.cells.length);
            return patch;
        }
    }

    @Checkpointed("zone")
    record Zone(
            @Id String name,
            @Decomposition Block block,
            @FieldArray double[] cells,
            @Attribute Map<String, Integer> walls) {
        /** The order of this map differs from one JVM to the next, which must not count as a disagreement. */
        static final Map<String, Integer> WALLS = Map.of("north", 1, "south", 2, "east", 3, "west", 4);

        static Zone slab(String name, long from, long to) {
            long[] shape = ZONES.get(name);
            Block block = Block.of(shape, new long[] {from, 0, 0}, new long[] {to - from, shape[1], shape[2]})
                    .withGhosts(1);
            return new Zone(name, block, Bits.of(block), WALLS);
        }

        static Zone whole(String name) {
            return slab(name, 0, ZONES.get(name)[0]);
        }
    }

    record Provenance(String author, int build, double courant, boolean viscous, long seed) {}

    @Checkpointed("run")
    record Details(
            @Attribute Provenance provenance, @Attribute String deck) {
        static Details sample() {
            return new Details(
                    new Provenance("Zoë Ångström 流体 🌊", 42, 0.75, true, Long.MIN_VALUE),
                    IntStream.range(0, 10_000)
                            .mapToObj(line -> "Δt_" + (10_000 + line) + " = 0.25 µs\n")
                            .collect(Collectors.joining()));
        }
    }

    @Checkpointed("mesh")
    record Mesh(@Decomposition IndexMap nodes, @FieldArray double[] pressure) {
        /** Every node whose number leaves this remainder, backwards, and then node 0 as a ghost. */
        static IndexMap nodesOf(int rank, int ranks) {
            long[] indices = LongStream.concat(
                            LongStream.iterate(NODES - 1 - rank, node -> node >= 0, node -> node - ranks),
                            LongStream.of(0))
                    .toArray();
            boolean[] owned = new boolean[indices.length];
            Arrays.fill(owned, 0, owned.length - 1, true);
            return IndexMap.of(NODES, indices, owned);
        }
    }

    @Checkpointed("ions")
    static final class Ions {
        @Decomposition
        Rows rows = Rows.of(0);

        @FieldArray(components = 3)
        double[] velocity = {};

        static double[] velocities(long first, int count) {
            return Bits.of(LongStream.range(3 * first, 3 * (first + count)));
        }
    }

    @Checkpointed("clock")
    record Clock(@Attribute long step) {}
}
