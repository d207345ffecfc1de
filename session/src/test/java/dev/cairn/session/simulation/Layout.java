package dev.cairn.session.simulation;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Which rank has which cells in one commit or load. From one to the next, some parts change and the others stay, since
 * Cairn reuses what it has planned.
 *
 * @param outputs by name, the arrays that are written and belong to no object
 */
record Layout(
        List<Regions.Owned> mesh,
        List<IndexMap> nodes,
        int[] particles,
        List<Regions.Owned> patches,
        Map<String, Output> outputs) {

    /** The sizes that stay the same for a directory, since a load must know them. */
    record Sizes(long[] mesh, int nodes, int particles, long[] patches, int output) {
        /** Most arrays are small, for speed. Some have several chunks, and a few fill more than one buffer. */
        static Sizes draw(SplittableRandom random) {
            return new Sizes(
                    Regions.shape(random, cells(random)),
                    cells(random),
                    cells(random) / 2,
                    Regions.shape(random, cells(random)),
                    cells(random));
        }

        private static int cells(SplittableRandom random) {
            int kind = random.nextInt(1000);
            return kind < 2 ? 300_000 : kind < 120 ? random.nextInt(9_000, 20_000) : random.nextInt(2, 1_200);
        }
    }

    /** An array on its own blocks, or on the regions of the mesh, the nodes or the particles. */
    record Output(On on, List<Regions.Owned> blocks, boolean lazy) {}

    enum On {
        OWN_BLOCKS,
        MESH,
        NODES,
        PARTICLES
    }

    /** They sort before, between and after the objects' arrays, so one that comes or goes renumbers the others. */
    private static final List<String> OUTPUT_NAMES = List.of("/a/flux", "/n/heat", "/z/stress");

    static Layout draw(SplittableRandom random, Sizes sizes, int ranks) {
        Layout bare = new Layout(
                Regions.oneEach(random, sizes.mesh, ranks),
                Regions.indexMaps(random, sizes.nodes, ranks),
                Regions.rowCounts(random, sizes.particles, ranks),
                Regions.scattered(random, sizes.patches, ranks),
                Map.of());
        return new Layout(bare.mesh, bare.nodes, bare.particles, bare.patches, bare.nextOutputs(random, sizes));
    }

    Layout next(SplittableRandom random, Sizes sizes) {
        if (random.nextInt(5) == 0) {
            return this;
        }
        int ranks = particles.length;
        return new Layout(
                vary(
                        random,
                        mesh,
                        () -> Regions.swapTwo(random, mesh),
                        () -> Regions.oneEach(random, sizes.mesh, ranks)),
                vary(
                        random,
                        nodes,
                        () -> Regions.swapTwoRows(random, nodes),
                        () -> Regions.indexMaps(random, sizes.nodes, ranks)),
                vary(
                        random,
                        particles,
                        () -> Regions.moveRows(random, particles),
                        () -> Regions.rowCounts(random, sizes.particles, ranks)),
                vary(
                        random,
                        patches,
                        () -> Regions.swapTwo(random, patches),
                        () -> Regions.scattered(random, sizes.patches, ranks)),
                random.nextBoolean() ? outputs : nextOutputs(random, sizes));
    }

    private static <T> T vary(SplittableRandom random, T same, Supplier<T> slightly, Supplier<T> anew) {
        return switch (random.nextInt(7)) {
            case 0 -> slightly.get();
            case 1 -> anew.get();
            default -> same;
        };
    }

    private Map<String, Output> nextOutputs(SplittableRandom random, Sizes sizes) {
        Map<String, Output> next = new TreeMap<>(outputs);
        String name = OUTPUT_NAMES.get(random.nextInt(OUTPUT_NAMES.size()));
        Output old = next.remove(name);
        if (old == null || random.nextInt(3) == 0) {
            On on = On.values()[random.nextInt(On.values().length)];
            List<Regions.Owned> blocks = on == On.OWN_BLOCKS
                    ? Regions.scattered(random, Regions.shape(random, sizes.output), particles.length)
                    : List.of();
            next.put(name, new Output(on, blocks, random.nextBoolean()));
        } else if (random.nextInt(3) == 0) {
            next.put(name, new Output(old.on, old.blocks, !old.lazy));
        }
        return next;
    }

    int totalRows() {
        return IntStream.of(particles).sum();
    }

    Rows rowsOf(int rank) {
        return Rows.of(particles[rank], IntStream.of(particles).limit(rank).sum(), totalRows());
    }

    List<Region> regionsOf(Output output, int rank) {
        return switch (output.on) {
            case OWN_BLOCKS -> List.copyOf(blocksOf(output.blocks, rank));
            case MESH -> List.of(mesh.get(rank).block());
            case NODES -> List.of(nodes.get(rank));
            case PARTICLES -> List.of(rowsOf(rank));
        };
    }

    static List<Block> blocksOf(List<Regions.Owned> blocks, int rank) {
        return blocks.stream()
                .filter(owned -> owned.rank() == rank)
                .map(Regions.Owned::block)
                .toList();
    }

    long[] shapeOf(Output output) {
        return switch (output.on) {
            case OWN_BLOCKS -> output.blocks.get(0).block().shape();
            case MESH -> mesh.get(0).block().shape();
            case NODES -> new long[] {nodes.get(0).total()};
            case PARTICLES -> new long[] {totalRows()};
        };
    }
}
