package dev.cairn.session.format;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The run that is kept from each release: the state of {@link EveryFeature}, and the classes here. The script
 * {@code .ci/compatibility/write-fixtures} compiles it against a release, so it uses only the public API. Kept files
 * never change, so neither may what these classes store; a new feature gets a new class.
 *
 * <p>Checkpoint 4 has the state. Its ancestors are 3 and the pinned 1, and 2 is a branch that the run abandoned.
 */
public final class KeptRun {
    static final int RANKS = EveryFeature.RANKS;
    static final long[] FIELD = {48, 40};
    static final int IONS = 8;
    static final int TILES = 6;
    static final Map<String, String> TAGS = Map.of("purpose", "compatibility", "größe", "流れ");

    /** The only object in checkpoints 1 to 3. */
    @Checkpointed("clock")
    static final class Clock {
        @Attribute
        long step;
    }

    record Cost(double seconds, String host, int[] counts) {}

    /** Several pieces on a rank and none on another, with uneven halos, rows in a block, and an array that some lack. */
    @Checkpointed("tile")
    record Tile(
            @Id int level,
            @Decomposition @Axes({"y", "x"}) Block cells,
            @FieldArray(on = "cells", units = "K") double[] heat,

            @FieldArray(on = "cells", sparse = true) @Nullable
            float[] sponge,

            @Decomposition Rows dust,
            @FieldArray(on = "dust", components = 2) long[] grains,
            @Attribute double spacing,
            @PerPiece Cost cost) {
        /** Tiles 0 to 3 are level 0, and the others level 1. Tile n has n grains. */
        static Tile expected(int number) {
            int level = number / 4;
            Block cells = level == 0
                    ? Block.of(new long[] {5, 7}, new long[] {number / 2 * 2, number % 2 * 3}, new long[] {
                        2 + number / 2, 3 + number % 2
                    })
                    : Block.of(new long[] {2, 6}, new long[] {0, number % 2 * 3}, new long[] {2, 3});
            if (number % 2 == 1) {
                cells = cells.withGhosts(new int[] {1, 0}, new int[] {2, 1});
            }
            double[] heat = new double[cells.arrayLength()];
            float[] sponge = new float[cells.arrayLength()];
            Boxes.forEachCell(cells, (local, global) -> {
                heat[local] = 100 * level + global + 0.25;
                sponge[local] = global + 1;
            });
            int before = IntStream.range(4 * level, number).sum();
            return new Tile(
                    level,
                    cells,
                    heat,
                    number % 4 == 1 ? sponge : null,
                    Rows.of(number, before, level == 0 ? 6 : 9),
                    LongStream.range(2 * before, 2 * (before + number)).toArray(),
                    1.0 / (1 + level),
                    new Cost(number / 8.0, "nœud " + number, new int[] {number, -number}));
        }

        static List<Tile> of(int rank) {
            return IntStream.range(0, TILES)
                    .filter(number -> rank == (number < 3 ? 0 : 2))
                    .mapToObj(Tile::expected)
                    .toList();
        }
    }

    /** Rows with no block, in a group with a long for an id. */
    @Checkpointed("ions")
    record Ions(
            @Id long species,
            @Decomposition Rows rows,
            @FieldArray int[] label,
            @FieldArray(components = 3) float[][] velocity) {
        static Ions expected(Rows rows) {
            int[] label = IntStream.range(0, rows.count())
                    .map(row -> 500 + (int) rows.offset() + row)
                    .toArray();
            float[][] velocity = Arrays.stream(label)
                    .mapToObj(ion -> new float[] {ion, -ion, ion / 2f})
                    .toArray(float[][]::new);
            return new Ions(-1L << 40, rows, label, velocity);
        }

        static Ions of(int rank) {
            return expected(Rows.of(new int[] {5, 0, 3}[rank], rank == 0 ? 0 : 5, IONS));
        }
    }

    /** Blocks with no halo and with named axes, large enough to be compressed. */
    @Checkpointed("field")
    record Field(
            @Decomposition Block block,

            @FieldArray(components = 2)
            @Axes(
                    value = {"lat", "lon"},
                    components = "direction")
            short[] wind,

            @FieldArray int[] height) {
        static Field expected(Block block) {
            short[] wind = new short[2 * block.arrayLength()];
            Boxes.forEachCell(block, (local, global) -> {
                wind[2 * local] = (short) global;
                wind[2 * local + 1] = (short) -global;
            });
            return new Field(block, wind, ramp(block, 7));
        }
    }

    /** Replicated arrays, one of them the coordinates of an axis, and the values at the ends of their types. */
    @Checkpointed("constants")
    record Constants(
            @FieldArray @Axes("band") double[] band,
            @FieldArray byte[] none,
            @Attribute double[] extremes,
            @Attribute long[][] matrix,
            @Attribute boolean[] switches,
            @Attribute String empty,
            @Attribute List<String> nobody,
            @Attribute List<String> gaps,
            @Attribute Integer boxed,
            @Attribute EveryFeature.Scheme scheme,
            @Attribute Map<String, List<Cost>> costs) {
        static Constants expected() {
            return new Constants(
                    new double[] {0.5, 1.5, 4},
                    new byte[0],
                    new double[] {Double.NaN, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE},
                    new long[][] {{Long.MIN_VALUE, 0}, {1, Long.MAX_VALUE}},
                    new boolean[] {true, false},
                    "",
                    List.of(),
                    Arrays.asList("a", null),
                    42,
                    EveryFeature.Scheme.UPWIND,
                    Map.of("solve", List.of(new Cost(2, "b", new int[] {3}))));
        }
    }

    private KeptRun() {}

    /** Each owned cell's index in the whole, plus {@code start}. */
    static int[] ramp(Block block, int start) {
        int[] values = new int[block.arrayLength()];
        Boxes.forEachCell(block, (local, global) -> values[local] = start + (int) global);
        return values;
    }

    static List<Object> state(int rank) {
        List<Object> state = new ArrayList<>(Tile.of(rank));
        state.add(EveryFeature.Run.expected());
        state.add(EveryFeature.Grid.expected(
                Block.split(EveryFeature.SHAPE, RANKS, rank).withGhosts(1)));
        state.add(EveryFeature.Patch.expected(rank));
        state.add(EveryFeature.Mesh.expected(rank));
        state.add(Ions.of(rank));
        state.add(Field.expected(Block.split(FIELD, RANKS, rank)));
        state.add(Constants.expected());
        return state;
    }

    private static void writeArrays(Session session, int rank) {
        Block block = Block.split(FIELD, RANKS, rank);
        Block haloed = block.withGhosts(2);
        session.write("/written/eager", haloed, ramp(haloed, 1));
        session.writeLazily("/written/lazy", block, int[].class, () -> ramp(block, 2));
        session.write("/written/rows", Rows.of(rank), new int[][] {{}, {3}, {4, 5}}[rank]);
        session.write(
                "/written/nodes",
                IndexMap.of(RANKS, new long[] {2 - rank, (3 - rank) % RANKS}, new boolean[] {true, false}),
                new int[] {6 - rank, -1});
    }

    /** Takes an empty directory and the format. */
    public static void main(String[] args) {
        Cairn.Builder builder =
                Cairn.builder().directory(Path.of(args[0])).alignment(64).timeout(Duration.ofMinutes(1));
        if (Integer.parseInt(args[1]) >= 2) {
            builder.compression(Compression.deflate(6))
                    .compression("/field/wind", Compression.zstd(3))
                    .compression("/written/lazy", Compression.zstd(3));
        }
        SessionFactory cairn = builder.build();
        Ranks.threads(RANKS, world -> {
            try (Session session = cairn.openSession(world)) {
                Clock clock = new Clock();
                session.persist(clock);
                for (int step = 1; step <= 4; step++) {
                    if (step == 3) {
                        session.load(cairn.checkpoints().get(0));
                    }
                    session.begin();
                    clock.step = step;
                    if (step == 4) {
                        state(world.rank()).forEach(session::persist);
                        writeArrays(session, world.rank());
                        TAGS.forEach(session::tag);
                    }
                    session.commit();
                }
            }
        });
        cairn.pin(cairn.checkpoints().get(0));
    }
}
