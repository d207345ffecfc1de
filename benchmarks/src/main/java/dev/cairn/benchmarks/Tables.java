package dev.cairn.benchmarks;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.annotations.Route;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.RankTask;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * Times a list of particles that is stored in one way, so that each way has a JVM of its own. It prints one line of
 * {@code name=value} pairs, in seconds and MiB.
 *
 * <pre>
 * Tables DIRECTORY PARTICLES ORDER WARM_UPS REPEATS WAY
 * </pre>
 *
 * <p>The order of the ids is {@code rising} or {@code shuffled}. The way is {@code table}; {@code hand}, which packs into new arrays;
 * {@code kept}, which reuses them; or {@code memory}, which measures a table's commit and its routed load.
 */
public final class Tables implements RankTask {
    private static final double MIB = 1 << 20;
    private static final int COLUMNS = 7;

    static final class Particle {
        long id;
        double x;
        double y;
        double z;
        double vx;
        double vy;
        double vz;
        double mass;

        double sum() {
            return (double) id + x + y + z + vx + vy + vz + mass;
        }
    }

    abstract static class Gas {
        abstract List<Particle> particles();
    }

    @Checkpointed("gas")
    static final class AsTable extends Gas {
        @Table(key = "id")
        final List<Particle> particles = new ArrayList<>();

        int ranks;

        @Override
        List<Particle> particles() {
            return particles;
        }

        @Route
        int rankOf(Particle particle) {
            return (int) (particle.x * ranks);
        }
    }

    /** Packs in one pass each way: into new arrays at each commit, or into a second copy of the state that it keeps. */
    @Checkpointed("gas")
    static final class ByHand extends Gas {
        final transient ArrayList<Particle> particles = new ArrayList<>();

        final boolean keepsArrays;

        @Decomposition
        Rows rows = Rows.of(0);

        @FieldArray
        long[] id = {};

        @FieldArray(components = COLUMNS, componentsFirst = true)
        double[][] values = new double[COLUMNS][0];

        ByHand(boolean keepsArrays) {
            this.keepsArrays = keepsArrays;
        }

        @Override
        List<Particle> particles() {
            return particles;
        }

        @PreCommit
        void pack() {
            rows = Rows.of(particles.size());
            if (!keepsArrays || id.length < rows.count()) {
                id = new long[rows.count()];
                values = new double[COLUMNS][rows.count()];
            }
            for (int i = 0; i < rows.count(); i++) {
                Particle particle = particles.get(i);
                id[i] = particle.id;
                values[0][i] = particle.x;
                values[1][i] = particle.y;
                values[2][i] = particle.z;
                values[3][i] = particle.vx;
                values[4][i] = particle.vy;
                values[5][i] = particle.vz;
                values[6][i] = particle.mass;
            }
        }

        @PostLoad
        void unpack() {
            particles.ensureCapacity(rows.count());
            for (int i = 0; i < rows.count(); i++) {
                Particle particle = new Particle();
                particle.id = id[i];
                particle.x = values[0][i];
                particle.y = values[1][i];
                particle.z = values[2][i];
                particle.vx = values[3][i];
                particle.vy = values[4][i];
                particle.vz = values[5][i];
                particle.mass = values[6][i];
                particles.add(particle);
            }
        }
    }

    private final String[] args;

    private Tables(String[] args) {
        this.args = args;
    }

    /** Runs the benchmark on native MPI. */
    public static void main(String[] args) {
        Ranks.mpi(new Tables(Ranks.arguments(args)));
    }

    @Override
    public void run(Communicator world) throws IOException {

        SessionFactory cairn =
                Cairn.builder().directory(Path.of(args[0])).strict().build();

        String line = args[5].equals("memory") ? measureMemory(world, cairn) : time(world, cairn);
        if (world.rank() == 0) {
            System.out.println(line);
        }
    }

    private String time(Communicator world, SessionFactory cairn) throws IOException {
        int warmUps = Integer.parseInt(args[3]);
        double[] commits = new double[warmUps + Integer.parseInt(args[4])];
        double[] loads = commits.clone();
        Supplier<Gas> empty = args[5].equals("table") ? AsTable::new : () -> new ByHand(args[5].equals("kept"));
        CommitReport last = timeCommits(world, cairn, filled(empty.get(), world), commits);
        double sum = sumOf(filled(empty.get(), world));
        for (int round = 0; round < loads.length; round++) {
            Gas gas = empty.get();
            System.gc();
            Benchmark.timed(world, loads, round, () -> load(cairn, world, gas));
            if (sumOf(gas) != sum) {
                throw new IllegalStateException("The load gave other particles");
            }
        }
        Benchmark.delete(world, last);
        return String.format(
                Locale.ROOT,
                "commit=%.3f load=%.3f cold=%.3f",
                Benchmark.median(commits, warmUps),
                Benchmark.median(loads, warmUps),
                commits[0]);
    }

    private Gas filled(Gas gas, Communicator world) {
        Block share = Block.split(new long[] {Long.parseLong(args[1])}, world);
        SplittableRandom random = new SplittableRandom(world.rank());
        for (long row = share.offset()[0], end = row + share.size()[0]; row < end; row++) {
            Particle particle = new Particle();
            particle.id = args[2].equals("rising") ? row : (row * 0x9e3779b97f4a7c15L) >>> 16;
            particle.x = random.nextDouble();
            particle.y = random.nextDouble();
            particle.z = random.nextDouble();
            particle.vx = random.nextDouble();
            particle.vy = random.nextDouble();
            particle.vz = random.nextDouble();
            particle.mass = random.nextDouble();
            gas.particles().add(particle);
        }
        return gas;
    }

    private static double sumOf(Gas gas) {
        return gas.particles().stream().mapToDouble(Particle::sum).sum();
    }

    private static CommitReport timeCommits(Communicator world, SessionFactory cairn, Gas gas, double[] seconds)
            throws IOException {
        System.gc();
        try (Session session = cairn.openSession(world)) {
            session.persist(gas);
            CommitReport last = Benchmark.timed(world, seconds, 0, () -> Benchmark.commit(session));
            for (int round = 1; round < seconds.length; round++) {
                CommitReport before = last;
                last = Benchmark.timed(world, seconds, round, () -> Benchmark.commit(session));
                Benchmark.delete(world, before);
            }
            return last;
        }
    }

    private static Gas load(SessionFactory cairn, Communicator world, Gas gas) {
        try (Session session = cairn.openSession(world)) {
            session.persist(gas);
            session.load();
            return gas;
        }
    }

    /** Rank 0 commits its particles alone, and all load them, so that they are routed. */
    private String measureMemory(Communicator world, SessionFactory cairn) {
        Communicator alone = world.split(world.rank(), 0);
        double[] seconds = new double[1];
        long commit = 0;
        if (world.rank() == 0) {
            Gas gas = filled(new AsTable(), alone);
            try (Session session = cairn.openSession(alone)) {
                session.persist(gas);
                commit = MemoryWatch.peakBeyondResult(() -> Benchmark.commit(session));
            }
            gas.particles().clear();
        }
        world.barrier();
        Supplier<Gas> routed = () -> {
            AsTable gas = new AsTable();
            gas.ranks = world.size();
            return load(cairn, world, gas);
        };
        long load = MemoryWatch.peakBeyondResult(routed);
        System.gc();
        Benchmark.timed(world, seconds, 0, routed);
        return String.format(
                Locale.ROOT,
                "routed-load=%.3f commit-memory=%.0f routed-memory=%.0f",
                seconds[0],
                commit / MIB,
                Arrays.stream(world.allGather((double) load / MIB)).max().orElse(0));
    }
}
