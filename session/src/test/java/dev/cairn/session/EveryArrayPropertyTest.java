package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitReport;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.session.Specimens.Layout;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Every kind of array on every kind of region, from N ranks to M. One run of h5py then judges all files. */
class EveryArrayPropertyTest extends OnThreads {
    private static final int SEEDS = 16;
    private static final int[] CELLS = {3, 400, 20_000, 70_000};

    private static final String JUDGE = """
            import sys, json, h5py, numpy
            types = dict(boolean="?", byte="i1", short="i2", char="u2", int="i4", long="i8", float="f4", double="f8")
            judged = divided = 0
            for line in open(sys.argv[1]):
                file, path, element, shape, absent = line.rstrip("\\n").split("\\t")
                data = h5py.File(file)[path]
                assert list(data.shape) == json.loads(shape) and data.dtype == types[element], (file, path, data)
                numbers = (numpy.arange(data.size) * 7919 + 13) % 1000003
                expected = (numbers & 1 if element == "boolean" else numbers).astype(data.dtype)
                if absent != "[]":
                    expected.reshape(2 if path.endswith("first") else 1, -1)[:, json.loads(absent)] = 0
                assert numpy.array_equal(data[...].ravel(), expected), (file, path)
                judged += 1
                divided += data.chunks is not None and data.id.get_num_chunks() > 3
            print(judged, divided)
            """;

    /** The pieces of one class: as each rank writes them, and as each rank reads them. */
    private record Family(Class<?> type, long[] shape, List<List<Layout>> written, List<List<Layout>> read) {
        String group() {
            return type.getAnnotation(Checkpointed.class).value();
        }
    }

    private final List<String> manifest = new ArrayList<>();
    private Random random;
    private int writers;
    private int readers;

    @Test
    void whatNRanksWriteMRanksAndH5pyRead() throws IOException {
        long travelled = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            cairn = builder().build().forRun("seed-" + seed);
            try {
                travelled += roundTrip(seed).ranks().stream().anyMatch(rank -> rank.cellBytesSent() > 100_000) ? 1 : 0;
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("Seed " + seed + ", from " + writers + " ranks to " + readers, e);
            }
        }

        String[] counts = Judges.h5py(JUDGE, Files.write(directory.resolve("manifest"), manifest))
                .strip()
                .split(" ");
        assertThat(Integer.parseInt(counts[0])).isEqualTo(manifest.size());
        assertThat(Integer.parseInt(counts[1])).as("arrays of several chunks").isGreaterThan(manifest.size() / 10);
        assertThat(travelled).as("commits in which many cells travelled").isGreaterThan(SEEDS / 4);
    }

    private CommitReport roundTrip(int seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        writers = 1 + random.nextInt(6);
        readers = 1 + random.nextInt(6);
        int cells = CELLS[seed % CELLS.length];
        Family grid = grid(new int[] {2, 3, 1, 3, 2, 4, 5, 6, 7, 8, 2, 3, 3, 2, 2, 3}[seed % 16], cells);
        Family mesh = mesh(1 + random.nextInt(cells));
        Family swarm = swarm(cells);
        List<Family> families = List.of(
                grid,
                mesh,
                swarm,
                table(random.nextInt(cells / 3)),
                sparse(grid, Specimens.SparseGrid.class),
                sparse(mesh, Specimens.SparseMesh.class));
        Map<String, Class<?>> forms = new TreeMap<>();
        for (Family family : families.subList(0, 3)) {
            forms.put("copied/" + family.group(), Forms.any(family.shape().length, random));
            forms.put("lazy/" + family.group(), Forms.any(family.shape().length, random));
        }

        AtomicReference<CommitReport> report = new AtomicReference<>();
        on(writers, (session, rank) -> report.set(write(session, rank, families, forms, new Random(seed + rank))));
        AtomicLong rows = new AtomicLong();
        on(readers, (session, rank) -> rows.addAndGet(read(session, rank, families, new Random(seed - rank))));
        assertThat(rows).hasValue(swarm.shape()[0]);
        families.forEach(family -> list(family, forms));
        return report.get();
    }

    private static CommitReport write(
            Session session, int rank, List<Family> families, Map<String, Class<?>> forms, Random random)
            throws ReflectiveOperationException {
        session.begin();
        for (Family family : families) {
            for (Layout layout : family.written().get(rank)) {
                session.persist(Specimens.make(family.type(), layout, random));
                String copied = "copied/" + family.group();
                String lazy = "lazy/" + family.group();
                if (forms.containsKey(copied)) {
                    session.write(
                            copied,
                            layout.region(),
                            Forms.make(forms.get(copied), layout.memory(), layout.numbers(0, false), random));
                    writeLazily(session, lazy, layout, forms.get(lazy), random);
                }
            }
        }
        return session.commit();
    }

    private static <A> void writeLazily(Session session, String path, Layout layout, Class<A> form, Random random) {
        session.writeLazily(
                path,
                layout.region(),
                form,
                () -> form.cast(Forms.make(form, layout.memory(), layout.numbers(0, false), random)));
    }

    /** Returns the rows that this rank got. */
    private static long read(Session session, int rank, List<Family> families, Random random)
            throws ReflectiveOperationException {
        Map<Object, Layout> expected = new IdentityHashMap<>();
        for (Family family : families) {
            for (Layout layout : family.read().get(rank)) {
                Layout before = family.type() == Specimens.Table.class ? Layout.of(Rows.of(1), 0) : layout;
                Object specimen = Specimens.make(family.type(), before.blank(), random);
                session.persist(specimen);
                expected.put(specimen, layout);
            }
        }
        assertThat(session.load()).isPresent();
        long rows = 0;
        for (Map.Entry<Object, Layout> each : expected.entrySet()) {
            Layout layout = each.getValue();
            if (each.getKey() instanceof Specimens.Swarm swarm) {
                layout = Layout.of(swarm.region, Math.max(0, layout.cells().length - swarm.region.count()));
                rows += swarm.region.count();
            }
            Specimens.assertHolds(each.getKey(), layout);
        }
        return rows;
    }

    /** Adds a family's arrays to the manifest, and reads those that belong to no class. */
    private void list(Family family, Map<String, Class<?>> forms) {
        Path file = newest();
        BitSet absent = new BitSet();
        absent.set(0, (int) Arrays.stream(family.shape()).reduce(1, Math::multiplyExact));
        family.written().stream()
                .flatMap(List::stream)
                .flatMapToLong(layout -> Arrays.stream(layout.cells()))
                .filter(cell -> cell >= 0)
                .forEach(cell -> absent.clear((int) cell));
        for (Field field : Specimens.arraysOf(family.type())) {
            long[] shape = Specimens.withComponents(family.shape(), field.getAnnotation(FieldArray.class));
            manifest.add(line(file, family.group() + "/" + field.getName(), field.getType(), shape, absent));
        }
        for (String path : List.of("copied/" + family.group(), "lazy/" + family.group())) {
            Class<?> form = forms.get(path);
            if (form != null) {
                manifest.add(line(file, path, form, family.shape(), absent));
                Layout part =
                        Layout.of(Boxes.partition(family.shape(), 3, random).get(0));
                Object array = Forms.make(form, part.memory(), part.blank().numbers(0, false), random);
                try (CheckpointReader reader = Cairn.open(file)) {
                    reader.read(path, part.region(), array);
                }
                Specimens.assertHolds(array, form, part.numbers(0, false), path + " on " + part.region());
            }
        }
    }

    private static String line(Path file, String path, Class<?> form, long[] shape, BitSet absent) {
        return String.join(
                "\t",
                file.toString(),
                path,
                Forms.elementOf(form).getName(),
                Arrays.toString(shape),
                absent.stream().boxed().toList().toString());
    }

    private Family grid(int axes, int cells) {
        double side = Math.pow(cells, 1.0 / axes);
        long[] shape = random.doubles(axes, 0.6, 1.4)
                .mapToLong(factor -> Math.max(1, Math.round(factor * side)))
                .toArray();
        return new Family(
                axes == 2 ? Specimens.Plane.class : axes == 3 ? Specimens.Volume.class : Specimens.Grid.class,
                shape,
                blocks(shape, writers),
                blocks(shape, readers));
    }

    private List<List<Layout>> blocks(long[] shape, int ranks) {
        List<Block> boxes = Boxes.partition(shape, 1 + random.nextInt(12), random);
        boxes.add(Block.of(shape, new long[shape.length], new long[shape.length])
                .withGhosts(shape.length < 4 ? random.nextInt(2) : 0));
        return Boxes.deal(boxes.stream().map(Layout::of).toList(), ranks, random);
    }

    private Family mesh(int total) {
        return new Family(
                Specimens.Mesh.class, new long[] {total}, maps(total, writers, false), maps(total, readers, true));
    }

    /** Nodes in order or shuffled, cut into pieces, each with some ghosts among its own. */
    private List<List<Layout>> maps(int total, int ranks, boolean withGhosts) {
        List<Long> nodes = new ArrayList<>(LongStream.range(0, total).boxed().toList());
        Collections.shuffle(nodes.subList(0, random.nextBoolean() ? total : total / 10), random);
        List<Layout> layouts = new ArrayList<>();
        for (Block part : Boxes.partition(new long[] {total}, 1 + random.nextInt(9), random)) {
            Iterator<Long> own = nodes.listIterator((int) part.offset()[0]);
            long[] indices = new long[(int) part.size()[0] + random.nextInt(20)];
            boolean[] owned = new boolean[indices.length];
            for (int row = 0, left = (int) part.size()[0]; row < indices.length; row++) {
                owned[row] = random.nextInt(indices.length - row) < left;
                left -= owned[row] ? 1 : 0;
                indices[row] = owned[row] ? own.next() : random.nextInt(total);
            }
            layouts.add(Layout.of(IndexMap.of(total, indices, owned), withGhosts));
        }
        return Boxes.deal(layouts, ranks, random);
    }

    private Family swarm(int cells) {
        List<List<Integer>> counts = Boxes.deal(
                random.ints(1 + random.nextInt(7), -cells / 16, cells / 3)
                        .map(count -> Math.max(0, count))
                        .boxed()
                        .toList(),
                writers,
                random);
        long total =
                counts.stream().flatMap(List::stream).mapToLong(count -> count).sum();
        AtomicLong next = new AtomicLong();
        List<List<Layout>> written = counts.stream()
                .map(hand -> hand.stream()
                        .map(count -> Layout.of(Rows.of(count, next.getAndAdd(count), total), random.nextInt(3)))
                        .toList())
                .toList();
        List<Layout> room = random.ints(1 + random.nextInt(7), 0, cells / 3)
                .mapToObj(spare -> Layout.of(Rows.of(0), spare))
                .toList();
        return new Family(Specimens.Swarm.class, new long[] {total}, written, Boxes.deal(room, readers, random));
    }

    private Family table(int length) {
        List<Layout> holders = Collections.nCopies(3, Layout.of(Rows.of(length), 0));
        return new Family(
                Specimens.Table.class,
                new long[] {length},
                Boxes.deal(holders, writers, random),
                Boxes.deal(holders, readers, random));
    }

    /** Every other piece of a dense family, read back on other ranks. */
    private Family sparse(Family dense, Class<?> type) {
        List<Layout> all = dense.written().stream().flatMap(List::stream).toList();
        List<Layout> kept = IntStream.range(0, all.size())
                .filter(number -> number % 2 == 0)
                .mapToObj(all::get)
                .toList();
        List<Layout> wanted = kept.stream()
                .map(layout -> layout.region() instanceof IndexMap map
                        ? Layout.of(
                                IndexMap.of(
                                        map.total(),
                                        Arrays.stream(layout.cells())
                                                .filter(cell -> cell >= 0)
                                                .toArray()),
                                true)
                        : layout)
                .toList();
        return new Family(type, dense.shape(), Boxes.deal(kept, writers, random), Boxes.deal(wanted, readers, random));
    }
}
