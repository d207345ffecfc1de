package dev.cairn.session.format;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.api.Block;
import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Compression;
import dev.cairn.api.IndexMap;
import dev.cairn.api.OwnedRegion;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Boxes;
import dev.cairn.session.Cairn;
import dev.cairn.session.format.EveryFeature.Grid;
import dev.cairn.session.format.EveryFeature.Mesh;
import dev.cairn.session.format.EveryFeature.Patch;
import dev.cairn.session.format.EveryFeature.Run;
import dev.cairn.session.format.KeptRun.Clock;
import dev.cairn.session.format.KeptRun.Constants;
import dev.cairn.session.format.KeptRun.Field;
import dev.cairn.session.format.KeptRun.Ions;
import dev.cairn.session.format.KeptRun.Tile;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.io.LocalStorage;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@link KeptRun} that each release wrote, in each of its formats, opens whole and goes on in this one. */
@ParameterizedClass(name = "release {0}, format {1}")
@MethodSource("releases")
class KeptRunsTest {
    private static final Path KEPT = Path.of("src/test/resources/dev/cairn/session/format/releases");

    @Parameter(0)
    String release;

    @Parameter(1)
    int format;

    @TempDir
    Path directory;

    private SessionFactory cairn;

    static Stream<Arguments> releases() throws IOException {
        return Files.readAllLines(Path.of("../config/releases.txt")).stream()
                .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
                .map(line -> line.split(" "))
                .flatMap(words -> IntStream.rangeClosed(1, Integer.parseInt(words[1]))
                        .mapToObj(format -> Arguments.of(words[0].substring(0, 7), format)));
    }

    @BeforeEach
    void copyTheRun() throws IOException {
        Path kept = KEPT.resolve(release).resolve("format-" + format);
        assertThat(kept)
                .as("the fixtures of release %s, which .ci/compatibility/write-fixtures writes", release)
                .isNotEmptyDirectory();
        try (Stream<Path> files = Files.list(kept)) {
            for (Path file : files.toList()) {
                Files.copy(file, directory.resolve(file.getFileName()));
            }
        }
        cairn = Cairn.builder()
                .directory(directory)
                .keepLast(1)
                .allow(Slip.DROPPED_STATE)
                .timeout(Duration.ofMinutes(1))
                .build();
    }

    private Path file(int sequence) {
        return directory.resolve("checkpoint-00000" + sequence + ".h5");
    }

    private static void assertSameState(Object actual, Object expected) {
        assertThat(actual)
                .usingRecursiveComparison()
                .withComparatorForType(Comparator.<Double>naturalOrder(), Double.class)
                .isEqualTo(expected);
    }

    @Test
    void theSameRanksGetThePiecesThatTheyWrote() {
        Ranks.threads(KeptRun.RANKS, world -> {
            try (Session session = cairn.openSession(world)) {
                List<Object> loaded = new ArrayList<>();
                for (Class<?> type : List.of(
                        Tile.class,
                        Run.class,
                        Grid.class,
                        Patch.class,
                        Mesh.class,
                        Ions.class,
                        Field.class,
                        Constants.class)) {
                    loaded.addAll(session.load(type));
                }
                assertSameState(loaded, KeptRun.state(world.rank()));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void otherRanksGetEveryPieceOnce(int ranks) {
        Queue<Object> loaded = new ConcurrentLinkedQueue<>();
        Ranks.threads(ranks, world -> {
            try (Session session = cairn.openSession(world)) {
                for (Class<?> type : List.of(Tile.class, Grid.class, Patch.class, Mesh.class, Field.class)) {
                    loaded.addAll(session.load(type));
                }
            }
        });
        assertThat(loaded)
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, KeptRun.RANKS)
                        .mapToObj(KeptRun::state)
                        .flatMap(Collection::stream)
                        .filter(piece -> !(piece instanceof Run || piece instanceof Ions || piece instanceof Constants))
                        .toList());
    }

    /** {@link Ions} as a class, whose rows a load can replace. */
    @Checkpointed("ions")
    static final class Swarm {
        @Id
        final long species = Ions.of(0).species();

        @Decomposition
        Rows rows = Rows.of(0);

        @FieldArray
        int[] label = {};

        @FieldArray(components = 3)
        float[][] velocity = {};
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aLoadFillsTheObjectsOfAnyRanks(int ranks) {
        Ranks.threads(ranks, world -> {
            int rank = world.rank();
            Run run = new Run();
            Swarm swarm = new Swarm();
            Grid grid = new Grid(Block.split(EveryFeature.SHAPE, ranks, ranks - 1 - rank));
            Block block = Block.split(KeptRun.FIELD, world).withGhosts(1);
            Field field = new Field(block, new short[2 * block.arrayLength()], new int[block.arrayLength()]);
            long[] nodes = LongStream.range(rank, EveryFeature.NODES).toArray();
            Mesh mesh = new Mesh(IndexMap.of(EveryFeature.NODES, nodes), new double[nodes.length]);
            try (Session session = cairn.openSession(world)) {
                List.of(run, swarm, grid, field, mesh).forEach(session::persist);
                Checkpoint checkpoint = session.load().orElseThrow();
                assertThat(checkpoint.sequence()).isEqualTo(4);
                assertThat(checkpoint.tags()).isEqualTo(KeptRun.TAGS);
                assertThat(checkpoint.rankCount()).isEqualTo(KeptRun.RANKS);
            }
            int share = KeptRun.IONS / ranks;
            Ions ions = ranks == KeptRun.RANKS
                    ? Ions.of(rank)
                    : Ions.expected(Rows.of(share, (long) share * rank, KeptRun.IONS));
            assertSameState(
                    List.of(run, grid, field, new Ions(swarm.species, swarm.rows, swarm.label, swarm.velocity)),
                    List.of(Run.expected(), Grid.expected(grid.block), Field.expected(block), ions));
            assertThat(mesh.pressure())
                    .isEqualTo(
                            Arrays.stream(nodes).mapToDouble(node -> node * 1.5).toArray());
        });
    }

    @Test
    void theRunGoesOnAndKnowsItsAncestorsAndItsPin() {
        assertThat(cairn.checkpoints())
                .extracting(checkpoint -> checkpoint.parent().orElse(0))
                .containsExactly(0L, 1L, 1L, 3L);
        Clock clock = new Clock();
        try (Session session = cairn.openSession()) {
            session.persist(clock);
            for (Checkpoint checkpoint : cairn.checkpoints()) {
                session.load(checkpoint);
                assertThat(clock.step).isEqualTo(checkpoint.sequence());
            }
            session.begin();
            session.commit();
        }
        assertThat(cairn.checkpoints()).extracting(Checkpoint::sequence).containsExactly(1L, 2L, 5L);
        assertThat(cairn.checkpoints().get(2).parent()).hasValue(4);
        cairn.unpin(cairn.checkpoints().get(0));
        assertThat(cairn.prunable()).containsExactly(file(1));
    }

    @Test
    void aReaderVerifiesItAndFindsEveryCell() {
        Map<String, Object> expected = wholeArrays();
        try (CheckpointReader reader = Cairn.open(file(4))) {
            reader.verify();
            String density = "/patch/fine ü/density";
            assertThat(reader.arrays())
                    .containsExactlyInAnyOrderElementsOf(Stream.concat(expected.keySet().stream(), Stream.of(density))
                            .toList());
            expected.forEach((path, cells) -> {
                long[] shape = reader.shape(path);
                Object read = Array.newInstance(reader.elementType(path), Array.getLength(cells));
                reader.readOrZero(path, Block.of(shape, new long[shape.length], shape), read);
                assertThat(read).as(path).isEqualTo(cells);
            });
            for (int rank = 0; rank < KeptRun.RANKS; rank++) {
                int[] read = new int[4];
                reader.read(density, Patch.expected(rank).block(), read);
                assertThat(read).isEqualTo(Patch.expected(rank).density());
            }
            Block unwritten = Block.of(reader.shape(density), new long[2], new long[] {1, 1});
            assertThatThrownBy(() -> reader.read(density, unwritten, new int[1]))
                    .isInstanceOf(CairnException.class);
        }
    }

    private static Map<String, Object> wholeArrays() {
        Block field = Block.split(KeptRun.FIELD, 1, 0);
        Grid grid = Grid.expected(Block.split(EveryFeature.SHAPE, 1, 0));
        Ions ions = Ions.expected(Rows.of(KeptRun.IONS, 0, KeptRun.IONS));
        float[] velocity = new float[3 * KeptRun.IONS];
        IntStream.range(0, velocity.length).forEach(i -> velocity[i] = ions.velocity()[i / 3][i % 3]);
        Map<String, Object> arrays = new TreeMap<>(Map.ofEntries(
                entry("/constants/band", Constants.expected().band()),
                entry("/constants/none", new byte[0]),
                entry("/field/height", Field.expected(field).height()),
                entry("/field/wind", Field.expected(field).wind()),
                entry("/grid/booleans", grid.booleans),
                entry("/grid/bytes", grid.bytes),
                entry("/grid/chars", grid.chars),
                entry("/grid/doubles", grid.doubles),
                entry("/grid/floats", grid.floats),
                entry("/grid/ints", grid.ints),
                entry("/grid/longs", grid.longs),
                entry("/grid/shorts", grid.shorts),
                entry("/ions/" + ions.species() + "/label", ions.label()),
                entry("/ions/" + ions.species() + "/velocity", velocity),
                entry("/mesh/pressure", new double[] {0, 1.5, 3, 4.5, 6, 7.5, 9, 10.5, 12, 13.5}),
                entry("/patch/fine ü/x", new double[] {10, 20, 21}),
                entry("/run/table", new long[] {1, 2, 3, 4, 5, 6}),
                entry("/written/eager", KeptRun.ramp(field, 1)),
                entry("/written/lazy", KeptRun.ramp(field, 2)),
                entry("/written/nodes", new int[] {4, 5, 6}),
                entry("/written/rows", new int[] {3, 4, 5})));
        for (int level = 0; level < 2; level++) {
            double[] heat = new double[level == 0 ? 35 : 12];
            float[] sponge = new float[heat.length];
            double start = 100 * level + 0.25;
            Arrays.setAll(heat, cell -> start + cell);
            Boxes.forEachCell(
                    Tile.expected(4 * level + 1).cells(), (local, global) -> sponge[(int) global] = global + 1);
            arrays.put("/tile/" + level + "/heat", heat);
            arrays.put("/tile/" + level + "/sponge", sponge);
            arrays.put(
                    "/tile/" + level + "/grains",
                    LongStream.range(0, level == 0 ? 12 : 18).toArray());
        }
        return arrays;
    }

    @Test
    void aReaderFindsWhatDescribesTheArrays() {
        try (CheckpointFile file = CheckpointFile.open(new LocalStorage(), file(4))) {
            assertThat(file.version()).isEqualTo(format);
        }
        try (CheckpointReader reader = Cairn.open(file(4))) {
            assertThat(reader.attributes("/")).isEqualTo(KeptRun.TAGS);
            assertThat(reader.attributes("/tile/1")).isEqualTo(Map.of("spacing", 0.5));
            assertThat(reader.attributes("/tile/1/heat")).isEqualTo(Map.of("units", "K"));
            assertThat(reader.axes("/field/wind")).containsExactly("lat", "lon", "direction");
            assertThat(reader.axes("/tile/0/heat")).containsExactly("y", "x");
            assertThat(reader.axes("/constants/band")).containsExactly("band");
            assertThat(reader.shape("/field/wind")).containsExactly(48, 40, 2);
            assertThat(reader.componentAxis("/field/wind")).hasValue(2);
            assertThat(reader.componentAxis("/grid/floats")).hasValue(0);
            assertThat(reader.arrays().stream().filter(reader::isSparse))
                    .containsExactly("/patch/fine ü/density", "/tile/0/sponge", "/tile/1/sponge");
            Compression deflate = format < 2 ? Compression.NONE : Compression.deflate(6);
            Compression zstd = format < 2 ? Compression.NONE : Compression.zstd(3);
            assertThat(Stream.of("/field/height", "/written/eager", "/field/wind", "/written/lazy")
                            .map(reader::compression))
                    .containsExactly(deflate, deflate, zstd, zstd);
            assertThat(reader.owners().filter(owner -> owner.array().equals("/written/lazy")))
                    .containsExactlyElementsOf(IntStream.range(0, KeptRun.RANKS)
                            .mapToObj(rank -> new OwnedRegion(
                                    "/written/lazy", rank, Block.split(KeptRun.FIELD, KeptRun.RANKS, rank)))
                            .toList());
        }
    }
}
