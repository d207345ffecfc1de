package dev.cairn.session.format;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.Compression;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Boxes;
import dev.cairn.session.Cairn;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The state in the checkpoints that are kept from each format version. Those files never change, so neither may what
 * these classes store. To write the file of a new version, run {@link #main} with an empty directory and that version.
 */
public final class EveryFeature {
    static final int RANKS = 3;
    static final long[] SHAPE = {6, 5};
    static final int NODES = 10;

    enum Scheme {
        UPWIND,
        CENTRAL
    }

    record Setup(
            String title,
            Scheme scheme,
            double[] weights,
            List<String> species,
            @Nullable Long seed) {}

    @Checkpointed("run")
    static final class Run {
        @Attribute
        boolean flag;

        @Attribute
        byte tiny;

        @Attribute
        short small;

        @Attribute
        char letter;

        @Attribute
        int count;

        @Attribute
        long step;

        @Attribute
        float rate;

        @Attribute
        double time;

        @Attribute
        Instant started = Instant.EPOCH;

        @Attribute
        Duration budget = Duration.ZERO;

        @Attribute
        UUID id = new UUID(0, 0);

        @Attribute
        @Nullable
        Setup setup;

        @Attribute
        Map<String, Double> limits = Map.of();

        @Attribute
        List<int[]> ragged = List.of();

        @Attribute
        @Nullable
        String absent = "replaced by null";

        @FieldArray
        long[][] table = {};

        @FieldArray
        @Nullable
        double[] unused = {1};

        static Run expected() {
            Run run = new Run();
            run.flag = true;
            run.tiny = -3;
            run.small = -300;
            run.letter = 'é';
            run.count = -70_000;
            run.step = 1L << 40;
            run.rate = -0.25f;
            run.time = Math.PI;
            run.started = Instant.parse("2001-02-03T04:05:06.789Z");
            run.budget = Duration.ofMinutes(90);
            run.id = new UUID(1, 2);
            run.setup = new Setup("Über 流れ", Scheme.CENTRAL, new double[] {0.5, 1.5}, List.of("N₂", "O₂"), null);
            run.limits = Map.of("cfl", 0.9);
            run.ragged = List.of(new int[] {1}, new int[] {2, 3});
            run.absent = null;
            run.table = new long[][] {{1, 2, 3}, {4, 5, 6}};
            run.unused = null;
            return run;
        }
    }

    @Checkpointed("grid")
    static final class Grid {
        @Decomposition
        final Block block;

        @FieldArray
        final boolean[] booleans;

        @FieldArray
        final byte[] bytes;

        @FieldArray
        final short[] shorts;

        @FieldArray
        final char[] chars;

        @FieldArray
        final int[] ints;

        @FieldArray
        final long[] longs;

        @FieldArray(components = 2, componentsFirst = true)
        final float[] floats;

        @FieldArray(components = 3, units = "m/s")
        @Finite
        final double[] doubles;

        Grid(Block block) {
            this.block = block;
            int cells = block.arrayLength();
            booleans = new boolean[cells];
            bytes = new byte[cells];
            shorts = new short[cells];
            chars = new char[cells];
            ints = new int[cells];
            longs = new long[cells];
            floats = new float[2 * cells];
            doubles = new double[3 * cells];
        }

        static Grid expected(Block block) {
            Grid grid = new Grid(block);
            Boxes.forEachCell(block, (local, global) -> {
                grid.booleans[local] = global % 3 == 0;
                grid.bytes[local] = (byte) -global;
                grid.shorts[local] = (short) (-1000 * global);
                grid.chars[local] = (char) (65_535 - global);
                grid.ints[local] = (int) (global << 20);
                grid.longs[local] = -global << 40;
                grid.floats[local] = global;
                grid.floats[block.arrayLength() + local] = global + 0.5f;
                IntStream.range(0, 3)
                        .forEach(component -> grid.doubles[3 * local + component] = global + component / 4.0);
            });
            return grid;
        }
    }

    @Checkpointed("patch")
    record Patch(
            @Id String level,
            @Decomposition Block block,
            @FieldArray(on = "block", sparse = true) int[] density,
            @Decomposition Rows particles,
            @FieldArray(on = "particles") double[] x,
            @PerPiece long seed) {
        static Patch expected(int rank) {
            Block block = Block.of(new long[] {1 << 20, 1 << 20}, new long[] {1000L * rank, 7}, new long[] {2, 2});
            return new Patch(
                    "fine ü",
                    block,
                    new int[] {rank, 1, 2, 3},
                    Rows.of(rank, rank * (rank - 1) / 2, 3),
                    LongStream.range(0, rank).mapToDouble(i -> 10.0 * rank + i).toArray(),
                    -rank);
        }
    }

    @Checkpointed("mesh")
    record Mesh(@Decomposition IndexMap nodes, @FieldArray double[] pressure) {
        /** Each rank owns every third node, backwards, and has its neighbour's first as a ghost. */
        static Mesh expected(int rank) {
            long[] indices = LongStream.concat(
                            LongStream.iterate(NODES - 1 - rank, node -> node >= 0, node -> node - RANKS),
                            LongStream.of(NODES - 1 - (rank + 1) % RANKS))
                    .toArray();
            boolean[] owned = new boolean[indices.length];
            Arrays.fill(owned, 0, indices.length - 1, true);
            return new Mesh(
                    IndexMap.of(NODES, indices, owned),
                    Arrays.stream(indices).mapToDouble(node -> node * 1.5).toArray());
        }
    }

    private EveryFeature() {}

    /** From format 2 on: a rank's rows of the arrays that are large enough to be compressed. */
    static int[] ramp(int rank) {
        return IntStream.range(1001 * rank, 1001 * (rank + 1)).toArray();
    }

    /** Takes the directory and the version. Commits twice, so that the second checkpoint has a parent. */
    public static void main(String[] args) {
        boolean compressed = Integer.parseInt(args[1]) >= 2;
        SessionFactory cairn = Cairn.builder()
                .directory(Path.of(args[0]))
                .keepLast(1)
                .alignment(64)
                .compression(compressed ? Compression.deflate(6) : Compression.NONE)
                .compression("/extra/zstd", Compression.zstd(3))
                .timeout(Duration.ofMinutes(1))
                .build();
        Ranks.threads(RANKS, world -> {
            try (Session session = cairn.openSession(world)) {
                session.persist(Run.expected());
                session.persist(Grid.expected(Block.split(SHAPE, world).withGhosts(1)));
                session.persist(Patch.expected(world.rank()));
                session.persist(Mesh.expected(world.rank()));
                for (int commit = 0; commit < 2; commit++) {
                    session.begin();
                    session.tag("purpose", "compatibility");
                    session.write("/extra/ranks", Rows.of(1), new int[] {world.rank()});
                    session.write("/extra/nothing", Rows.of(0), new double[0]);
                    if (compressed) {
                        session.write("/extra/deflate", Rows.of(1001), ramp(world.rank()));
                        session.write("/extra/zstd", Rows.of(1001), ramp(world.rank()));
                    }
                    session.commit();
                }
            }
        });
    }
}
