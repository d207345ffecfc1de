package dev.cairn.session.cases;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.Block;
import dev.cairn.api.Communicator;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.RankTask;
import dev.cairn.session.Boxes;
import dev.cairn.session.Cairn;
import dev.cairn.session.cases.Model.Details;
import dev.cairn.session.cases.Model.Ions;
import dev.cairn.session.cases.Model.Mesh;
import dev.cairn.session.cases.Model.Patch;
import dev.cairn.session.cases.Model.Zone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** All cases in one job of four ranks, since JVMs start slowly. Each leaves its files in a directory of its own. */
public final class Scenarios implements RankTask {
    static final int RANKS = 4;

    private final Path home;
    private final List<Path> sources;

    /** Takes its own directory, and then those of the jobs whose checkpoints it is to restart from. */
    public Scenarios(String[] arguments) {
        home = Path.of(arguments[0]);
        sources = Stream.of(arguments).map(Path::of).toList();
    }

    static SessionFactory cairn(Path directory) {
        return Cairn.builder()
                .directory(directory)
                .timeout(Duration.ofSeconds(90))
                .build();
    }

    /** All that would show a later write to a file. */
    static String fingerprint(Path file) throws IOException {
        CRC32 contents = new CRC32();
        contents.update(Files.readAllBytes(file));
        return Files.getLastModifiedTime(file) + " " + Files.size(file) + " " + contents.getValue();
    }

    @Override
    public void run(Communicator world) throws IOException {
        commit("plane", world, scattered(Model.PLANE, world));
        commit("volume", world, scattered(Model.VOLUME, world));
        for (int host : new int[] {0, 2, 3}) {
            commit("zones-" + host, world, zones(world.rank(), host));
        }
        details(world);
        for (Mistake mistake : Mistake.values()) {
            Throwable thrown = catchThrowable(() -> commit(mistake.name(), world, mistake.stateOf(world.rank())));
            tell(mistake.name(), world, String.valueOf(thrown));
        }
        restarts(world);
        besideOtherWork(world);
        amidMessages(world);
        writeEveryRegion(world);
        Communicator three = world.split(world.rank() == 1 ? 1 : 0, 0);
        if (three.size() == 3) {
            rewriteEveryRegion(three);
        }
    }

    private Session open(String name, Communicator ranks) {
        return cairn(home.resolve(name)).openSession(ranks);
    }

    private void commit(String name, Communicator ranks, List<?> state) {
        try (Session session = open(name, ranks)) {
            state.forEach(session::persist);
            session.begin();
            session.commit();
        }
    }

    private void tell(String name, Communicator world, String text) throws IOException {
        Files.writeString(home.resolve(name + "." + world.rank()), text);
    }

    private static List<Patch> scattered(long[] shape, Communicator ranks) {
        Random random = new Random(shape.length);
        return Boxes.deal(Boxes.partition(shape, 37, random), ranks.size(), random).get(ranks.rank()).stream()
                .map(Patch::filled)
                .toList();
    }

    private static List<Zone> zones(int rank, int host) {
        return switch (rank == host ? -1 : rank < host ? rank : rank - 1) {
            case 0 -> List.of(Zone.slab("wing", 23, 67));
            case 1 -> List.of(Zone.whole("wake"), Zone.slab("wing", 0, 23), Zone.whole("tip"));
            case 2 -> List.of(Zone.whole("flap"), Zone.whole("inlet"));
            default -> List.of();
        };
    }

    private void details(Communicator world) throws IOException {
        try (Session session = open("details", world)) {
            session.persist(Patch.filled(Block.split(Model.VOLUME, world)));
            if (world.rank() == 2) {
                session.persist(Details.sample());
            }
            session.begin();
            tell("details", world, fingerprint(session.commit().checkpoint().path()));
            session.begin();
            session.commit();
        }
    }

    /** Three ranks and one rank load what four wrote, and commit what they got. */
    private void restarts(Communicator world) {
        Communicator ranks = world.split(world.rank() / 3, -world.rank());
        for (Path source : sources) {
            Patch patch = new Patch(Block.split(Model.VOLUME, ranks).withGhosts(2));
            try (Session session = cairn(source.resolve("volume")).openSession(ranks)) {
                session.persist(patch);
                session.load().orElseThrow();
            }
            commit("from-" + source.getFileName() + "-on-" + ranks.size(), ranks, List.of(patch));
        }
    }

    /** The even ranks talk to each other, and then wait for word that the odd ones have committed. */
    private void besideOtherWork(Communicator world) throws IOException {
        Communicator half = world.split(world.rank() % 2, 0);
        if (world.rank() % 2 == 1) {
            commit("half", half, scattered(Model.PLANE, half));
            world.send(world.rank() - 1, 0, new long[] {world.rank()});
        } else {
            double[] both = half.allGather(world.rank());
            tell("half", world, Arrays.toString(both) + Arrays.toString(world.receiveLongs(world.rank() + 1, 0)));
        }
    }

    private void amidMessages(Communicator world) throws IOException {
        int tags = 16;
        try (Session session = open("messages", world)) {
            scattered(Model.PLANE, world).forEach(session::persist);
            session.begin();
            for (int tag = 0; tag < tags; tag++) {
                world.send((world.rank() + 1) % RANKS, tag, message(world.rank(), tag));
            }
            session.commit();
            session.load().orElseThrow();
        }
        int from = (world.rank() + RANKS - 1) % RANKS;
        long intact = IntStream.range(0, tags)
                .filter(tag -> Arrays.equals(world.receiveLongs(from, tag), message(from, tag)))
                .count();
        tell("messages", world, intact + " of " + tags);
    }

    /** From one number to 256 KiB, which is past the size that the engines send unasked. */
    private static long[] message(int from, int tag) {
        return new Random(100L * from + tag).longs(1L << tag).toArray();
    }

    private void writeEveryRegion(Communicator world) {
        int count = Model.IONS.get(world.rank());
        Ions ions = new Ions();
        ions.rows = Rows.of(count);
        ions.velocity = Ions.velocities(
                Model.IONS.stream().limit(world.rank()).mapToLong(each -> each).sum(), count);
        IndexMap nodes = Mesh.nodesOf(world.rank(), RANKS);
        try (Session session = open("regions", world)) {
            session.persist(ions);
            session.persist(new Mesh(nodes, Bits.of(Arrays.stream(nodes.indices()))));
            scattered(Model.PLANE, world).forEach(session::persist);
            session.begin();
            double[] scratch = new double[200_000];
            for (Patch patch : scattered(Model.VOLUME, world)) {
                session.writeLazily("lazy/cells", patch.block, double[].class, () -> {
                    System.arraycopy(patch.cells, 0, scratch, 0, patch.cells.length);
                    return scratch;
                });
            }
            session.commit();
        }
    }

    private void rewriteEveryRegion(Communicator ranks) {
        IndexMap nodes = Mesh.nodesOf(ranks.rank(), ranks.size());
        try (Session session = open("regions", ranks)) {
            session.load(Patch.class);
            session.persist(new Ions());
            session.persist(new Mesh(nodes, new double[nodes.count()]));
            session.load().orElseThrow();
            session.begin();
            session.commit();
        }
    }
}
