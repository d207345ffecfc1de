package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.Compression;
import dev.cairn.api.IndexMap;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TablesTest extends Strictly {
    enum Kind {
        ION,
        ELECTRON {}
    }

    record Vec(double x, double y) {}

    static class Particle {
        long id;
        Vec position;
        Kind kind;
        String name;
        float[] spin;
        transient int visits = 7;

        static Particle of(long id) {
            Particle particle = new Particle();
            particle.id = id;
            particle.position = new Vec(id + 0.5, -id);
            particle.kind = Kind.values()[(int) (id % 2)];
            particle.name = "é" + id;
            particle.spin = new float[] {id, 1, 2};
            return particle;
        }
    }

    @Checkpointed("gas")
    static class Gas {
        @Table(key = "id")
        final List<Particle> particles = new ArrayList<>();

        static Gas of(long from, long to) {
            Gas gas = new Gas();
            LongStream.range(from, to).mapToObj(Particle::of).forEach(gas.particles::add);
            return gas;
        }
    }

    @Test
    void eachFieldIsADatasetThatH5pyReads() {
        save(2, rank -> List.of(Gas.of(2L * rank, 2L * rank + 2)));
        assertThat(h5py("""
                t = f['gas/particles']
                print(sorted(t), t.attrs['key'], t['id'][:], t['position/x'][:], t['spin'].shape, t['spin'].dtype)
                print(list(t['kind'].asstr()[:]), [ascii(s) for s in t['name'].asstr()[:2]])
                """)).isEqualToIgnoringWhitespace("""
                ['id', 'kind', 'name', 'position', 'spin'] id [0 1 2 3] [0.5 1.5 2.5 3.5] (4, 3) float32
                ['ION', 'ELECTRON', 'ION', 'ELECTRON'] ["'\\\\xe90'", "'\\\\xe91'"]
                """);
        assertThat(Judges.h5dump(newest())).contains("ELECTRON", "H5T_CSET_UTF8");
    }

    @ParameterizedTest
    @CsvSource({"none, false", "deflate, false", "zstd, true"})
    void eachRankGetsItsOwnRowsBackInTheirOrder(String codec, boolean background) {
        cairn = builder().compression(Compression.of(codec)).build();
        long[] cuts = {0, 170_001, 170_001, 200_000};
        on(3, (session, rank) -> {
            session.persist(Gas.of(cuts[rank], cuts[rank + 1]));
            session.begin();
            (background ? session.commitAsync() : CompletableFuture.completedFuture(session.commit())).get();
        });
        on(3, (session, rank) -> {
            Gas gas = Gas.of(5, 9);
            List<Particle> list = gas.particles;
            load(session, gas);
            assertThat(list).hasSize((int) (cuts[rank + 1] - cuts[rank]));
            for (int i = 0; i < list.size(); i++) {
                Particle wanted = Particle.of(cuts[rank] + i);
                Particle found = list.get(i);
                assertThat(List.of(found.id, found.position, found.kind, found.name, found.spin[0], found.visits))
                        .isEqualTo(List.of(wanted.id, wanted.position, wanted.kind, wanted.name, wanted.spin[0], 7));
            }
            commit(session);
        });
        if (!codec.equals("zstd")) {
            assertThat(
                            h5py(
                                    "t = f['gas/particles']; print(t['name'].asstr()[199999][1:], t['kind'][170001], t['spin'][8192, 0])"))
                    .isEqualTo("199999 b'ELECTRON' 8192.0");
        }
    }

    @Test
    void otherRanksShareTheRowsEvenly() {
        save(2, rank -> List.of(Gas.of(3L * rank, 3L + 4 * rank)));
        assertThat(each(3, (session, rank) -> {
                    Gas gas = new Gas();
                    load(session, gas);
                    return gas.particles.stream().map(particle -> particle.id).toList();
                }))
                .containsExactly(List.of(0L, 1L, 2L), List.of(3L, 4L), List.of(5L, 6L));
    }

    @Test
    void anEmptyTableHasItsColumnsAndEmptiesTheList() {
        save(new Gas());
        assertThat(h5py("print(f['gas/particles/position/y'].shape)")).isEqualTo("(0,)");
        assertThat(restore(Gas.of(0, 3)).particles).isEmpty();
    }

    sealed interface Shape {}

    record Circle(double size) implements Shape {}

    record Square(int size, String label) implements Shape {}

    record Dot() implements Shape {}

    record Pair<A, B>(A first, B second) {}

    abstract static class Agent {
        private int age;
        Integer rank;
    }

    static final class Wolf extends Agent {
        int age;
        Shape den;
        List<Pair<Vec, long[]>> trail;
        Map<Kind, Set<String>> seen;
        final Instant born;

        Wolf(long born) {
            this.born = Instant.ofEpochSecond(born);
        }
    }

    static final class Sheep extends Agent {
        boolean shorn;
        char mark;
        double[][] fleece;
        Deque<Short> steps;
        String story;
    }

    @Checkpointed("world")
    static class World {
        @Table
        Agent[] agents = {};

        static World of(long seed, int count) {
            Random random = new Random(seed);
            World world = new World();
            world.agents =
                    Stream.generate(() -> agent(random, seed)).limit(count).toArray(Agent[]::new);
            return world;
        }

        /** Odd seeds have no sheep, so that ranks meet different classes. */
        private static Agent agent(Random random, long seed) {
            Agent agent = seed % 2 == 0 && random.nextInt(5) > 0 ? sheep(random) : wolf(random);
            agent.age = random.nextInt();
            agent.rank = random.nextBoolean() ? null : random.nextInt();
            return random.nextInt(40) == 0 ? null : agent;
        }

        private static Wolf wolf(Random random) {
            Wolf wolf = new Wolf(random.nextInt());
            wolf.age = random.nextInt();
            wolf.den = new Shape[] {
                        null,
                        new Dot(),
                        new Circle(random.nextDouble()),
                        new Square(3, random.nextBoolean() ? null : "")
                    }
                    [random.nextInt(4)];
            wolf.trail = random.nextInt(9) == 0 ? null : new LinkedList<>();
            for (int i = random.nextInt(4); i > 0 && wolf.trail != null; i--) {
                wolf.trail.add(
                        i == 3
                                ? null
                                : new Pair<>(
                                        new Vec(i, Double.NaN),
                                        random.longs(random.nextInt(3)).toArray()));
            }
            wolf.seen = new EnumMap<>(Kind.class);
            if (random.nextBoolean()) {
                wolf.seen.put(Kind.ELECTRON, new TreeSet<>(List.of("b", "a" + random.nextInt())));
            }
            return wolf;
        }

        private static Sheep sheep(Random random) {
            Sheep sheep = new Sheep();
            sheep.shorn = random.nextBoolean();
            sheep.mark = (char) random.nextInt();
            sheep.fleece = new double[random.nextInt(3)][];
            Arrays.setAll(sheep.fleece, i -> random.doubles(2).toArray());
            sheep.steps = new ArrayDeque<>(List.of((short) random.nextInt(), (short) 1));
            sheep.story = "🐑".repeat(random.nextInt(300) == 0 ? 300_000 : random.nextInt(3));
            return sheep;
        }
    }

    private static void assertSame(Agent[] found, Agent[] wanted) {
        assertThat(found)
                .usingRecursiveComparison()
                .withStrictTypeChecking()
                .withEqualsForType((a, b) -> a.equals(b), Double.class)
                .isEqualTo(wanted);
        assertThat(Stream.of(found).map(agent -> agent == null ? 0 : agent.age))
                .containsExactlyElementsOf(Stream.of(wanted)
                        .map(agent -> agent == null ? 0 : agent.age)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void subclassesNullsAndNestedCollectionsComeBackExactly(boolean background) {
        int[] counts = {1100, 37, 0};
        on(3, (session, rank) -> {
            session.persist(World.of(rank, counts[rank]));
            session.begin();
            (background ? session.commitAsync() : CompletableFuture.completedFuture(session.commit())).get();
        });
        Agent[] all = Stream.concat(Stream.of(World.of(0, 1100).agents), Stream.of(World.of(1, 37).agents))
                .toArray(Agent[]::new);
        assertSame(restore(new World()).agents, all);
        assertSame(create(3, World.class).get(1).get(0).agents, World.of(1, 37).agents);
        assertThat(
                        h5py(
                                "t = f['world/agents']; print([c.split('$')[1] for c in t.attrs['classes']], t['class'][-1], f['world/agents.null'][:].sum(), 'size.Square' in t['den'])"))
                .isEqualTo("['Sheep', 'Wolf'] 1 "
                        + Stream.of(all).filter(Objects::isNull).count() + " True");
    }

    static final class Cell {
        double heat;
        int[] links;

        Cell(long number) {
            heat = number;
            links = IntStream.range(0, (int) number % 3).toArray();
        }

        @Override
        public String toString() {
            return heat + Arrays.toString(links);
        }
    }

    @Checkpointed("grid")
    static class Grid {
        @Decomposition
        final Block block;

        @Decomposition
        final IndexMap nodes;

        @Table(on = "block")
        Cell[][] cells;

        @Table(on = "block")
        final List<Cell> flat = new ArrayList<>();

        @Table(on = "nodes")
        final List<Cell> mesh = new ArrayList<>();

        Grid(int ranks, int rank) {
            block = Block.split(new long[] {6, 5}, ranks, rank).withGhosts(1);
            long[] indices = LongStream.range(0, 9)
                    .map(i -> 8 - i)
                    .filter(i -> i % ranks == rank || i == 4)
                    .toArray();
            boolean[] owned = new boolean[indices.length];
            IntStream.range(0, owned.length).forEach(i -> owned[i] = indices[i] % ranks == rank);
            nodes = IndexMap.of(9, indices, owned);
        }

        /** One object stands in all ghosts, which are not stored. */
        Grid filled(Cell ghost) {
            cells = new Cell[(int) block.arrayShape()[0]][(int) block.arrayShape()[1]];
            for (int i = 0; i < cells.length; i++) {
                for (int j = 0; j < cells[i].length; j++) {
                    boolean inner = i > 0 && j > 0 && i < cells.length - 1 && j < cells[i].length - 1;
                    long number = (block.offset()[0] + i - 1) * 5 + block.offset()[1] + j - 1;
                    cells[i][j] = inner ? new Cell(number) : ghost;
                    flat.add(inner ? new Cell(number) : ghost);
                }
            }
            LongStream.of(nodes.indices()).mapToObj(Cell::new).forEach(mesh::add);
            return this;
        }
    }

    @Test
    void rowsOnABlockOrAnIndexMapLoadOnAnyOther() {
        save(4, rank -> List.of(new Grid(4, rank).filled(new Cell(99))));
        assertThat(h5py("print(f['grid/cells/heat'][5], f['grid/mesh/heat'][:3])"))
                .isEqualTo("[25. 26. 27. 28. 29.] [0. 1. 2.]");
        on(3, (session, rank) -> {
            Grid grid = new Grid(3, rank);
            load(session, grid);
            Grid wanted = new Grid(3, rank).filled(null);
            assertThat(Arrays.deepToString(grid.cells) + grid.flat + grid.mesh)
                    .isEqualTo(Arrays.deepToString(wanted.cells) + wanted.flat + wanted.mesh);
        });
    }

    @Checkpointed("colony")
    static class Colony {
        static int made;

        class Ant {
            final int id = made++;
            transient int twice;

            Colony home() {
                return Colony.this;
            }

            @PostLoad
            void derive() {
                twice = 2 * id;
            }
        }

        @Table
        final List<Ant> ants = new LinkedList<>();
    }

    @Test
    void aRowKeepsItsOwnerAndNoConstructorRunsNeedlessly() {
        Colony colony = new Colony();
        colony.ants.addAll(List.of(colony.new Ant(), colony.new Ant()));
        save(colony);
        int made = Colony.made;
        for (Colony loaded :
                List.of(restore(new Colony()), create(1, Colony.class).get(0).get(0))) {
            assertThat(loaded.ants).hasSize(2).allMatch(ant -> ant.home() == loaded && ant.twice == 2 * ant.id);
            assertThat(loaded.ants.get(1).id).isEqualTo(made - 1);
        }
        assertThat(Colony.made).isEqualTo(made);
    }

    @Checkpointed("swarm")
    record Swarm(@Table List<Vec> points, @Table List<String> names) {}

    @Test
    void aRecordMayHoldTables() {
        Swarm swarm = new Swarm(List.of(new Vec(1, 2)), Arrays.asList("a", null));
        save(swarm);
        assertThat(create(1, Swarm.class).get(0)).containsExactly(swarm);
        assertThat(restore(new Swarm(new ArrayList<>(), Arrays.asList("x", "y"))))
                .isEqualTo(swarm);
        assertThat(failedLoad(new Swarm(List.of(), new ArrayList<>())))
                .hasMessageContaining("Swarm.points", "a record cannot change");
    }

    @Test
    void aDamagedColumnFallsBackToTheCheckpointBefore() throws IOException {
        on(1, (session, rank) -> {
            Gas gas = Gas.of(0, 50);
            commit(session, gas);
            gas.particles.add(Particle.of(50));
            commit(session);
        });
        try (FileChannel file = FileChannel.open(newest(), StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.wrap(new byte[] {-1}), 200);
        }
        assertThat(restore(new Gas()).particles).hasSize(50);
    }

    @Test
    void aTableImportsFromPlainDatasets(@TempDir Path folder) {
        Path file = folder.resolve("start.h5");
        Judges.h5py(
                "import sys, h5py\nwith h5py.File(sys.argv[1], 'w') as f:\n  f['swarm/points/x'] = [1., 2.]; f['swarm/points/y'] = [3., 4.]",
                file);
        @Checkpointed("swarm")
        record Points(@Table List<Vec> points) {}
        assertThat(each(2, (session, rank) -> {
                    Points points = new Points(new ArrayList<>());
                    session.persist(points);
                    session.importFrom(file);
                    return points.points();
                }))
                .containsExactly(List.of(new Vec(1, 3)), List.of(new Vec(2, 4)));
    }

    @Test
    void anEditedCheckpointImportsWithItsTextsAndSubclasses(@TempDir Path folder) throws IOException {
        cairn = builder().compression(Compression.of("deflate")).build();
        save(World.of(0, 1100), Gas.of(0, 3));
        Path edited = Files.copy(newest(), folder.resolve("edited.h5"));
        Judges.h5py(
                "import sys, h5py\nwith h5py.File(sys.argv[1], 'r+') as f:\n  f['gas/particles/kind'][0] = b'ELECTRON'",
                edited);
        on(1, (session, rank) -> {
            World world = new World();
            Gas gas = new Gas();
            session.persist(world);
            session.persist(gas);
            session.importFrom(edited);
            assertSame(world.agents, World.of(0, 1100).agents);
            assertThat(gas.particles)
                    .extracting(particle -> particle.kind)
                    .containsExactly(Kind.ELECTRON, Kind.ELECTRON, Kind.ION);
        });
    }

    @Test
    void longRunsOfNumbersKeepTheirNulls() {
        List<Vec> points = IntStream.range(0, 200_000)
                .mapToObj(i -> i % 1000 == 7 ? null : new Vec(i, -i))
                .toList();
        save(2, rank -> List.of(new Swarm(points.subList(70_000 * rank, rank == 0 ? 70_000 : 200_000), List.of())));
        assertThat(restore(new Swarm(new ArrayList<>(), new ArrayList<>()))
                        .points()
                        .equals(points))
                .isTrue();
        assertThat(h5py("print(f['swarm/points/y'][99006:99009])")).isEqualToIgnoringWhitespace("[-99006. 0. -99008.]");
    }

    record Pool(Queue<Integer> queue, Collection<String> names, Pair<Integer, Pair<String, Double>> nested) {}

    @Checkpointed("model")
    static class Model<T> {
        @Table
        T[] rows;

        @Attribute
        Queue<Integer> waiting = new PriorityQueue<>();

        @Attribute
        Map<String, Integer> ranking = new TreeMap<>(Comparator.reverseOrder());
    }

    static class PoolModel extends Model<Pool> {}

    @Test
    void collectionsKeepTheirKindRowByRow() {
        PoolModel model = new PoolModel();
        Pair<Integer, Pair<String, Double>> nested = new Pair<>(1, new Pair<>("a", 2.0));
        model.rows = new Pool[] {
            new Pool(new PriorityQueue<>(List.of(9, 3)), Set.of("b"), nested),
            new Pool(new ArrayDeque<>(List.of(9, 3)), new TreeSet<>(List.of("b")), nested)
        };
        model.waiting.add(5);
        model.ranking.put("a", 1);
        save(model);
        PoolModel loaded = restore(new PoolModel());
        assertThat(Stream.of(loaded.rows)
                        .map(row -> row.queue().peek() + row.names().getClass().getSimpleName()))
                .containsExactly("3LinkedHashSet", "9TreeSet");
        assertThat(loaded.rows[1].nested()).isEqualTo(nested);
        loaded.waiting.add(1);
        loaded.ranking.put("b", 2);
        assertThat(loaded.waiting.peek() + " " + loaded.ranking).isEqualTo("1 {b=2, a=1}");
    }

    @Test
    void aLoadReadsALongTableOnceAndChecksAllOfIt() {
        Checkpoint saved = save(2, rank -> List.of(Gas.of(140_000L * rank, 140_000L * (rank + 1))))
                .checkpoint();
        AtomicLong bytes = new AtomicLong();
        cairn = builder()
                .onRestart((rank, report) ->
                        bytes.addAndGet(report.ranks().get(rank).bytesRead()))
                .build();
        on(2, (session, rank) -> load(session, new Gas()));
        assertThat((double) bytes.get() / saved.size()).isBetween(0.95, 1.15);
    }
}
