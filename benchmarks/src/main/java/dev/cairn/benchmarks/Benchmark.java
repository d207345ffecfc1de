package dev.cairn.benchmarks;

import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.Phase;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.RankTask;
import dev.cairn.mpi.Ranks;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Times commits and restarts as the peers time theirs: between barriers, with every value checked outside the timing.
 * It prints one line of {@code name=value} pairs, in seconds and MiB.
 *
 * <pre>
 * Benchmark ENGINE RANKS WORKLOAD WRITE_LAYOUT READ_LAYOUT DIRECTORY WARM_UPS REPEATS
 * </pre>
 */
public final class Benchmark implements RankTask {
    private static final double MIB = 1 << 20;

    private final String[] args;

    /** Takes the arguments of {@link #main}. */
    public Benchmark(String[] args) {
        this.args = args.clone();
    }

    /** Runs the benchmark on the engine that the first argument names. */
    public static void main(String[] args) {
        start(args, Benchmark::new);
    }

    static void start(String[] args, Function<String[], RankTask> task) {
        String[] own = Ranks.arguments(args);
        switch (own[0]) {
            case "threads" -> Ranks.threads(Integer.parseInt(own[1]), task.apply(own));
            case "mpi" -> Ranks.mpi(task.apply(own));
            default -> Ranks.mpj(args, task.apply(own));
        }
    }

    @Override
    public void run(Communicator world) throws IOException, InterruptedException {
        List<State> written = Layout.piecesOf(world.rank(), args[2], Path.of(args[3]));
        List<State> restarted = Layout.piecesOf(world.rank(), args[2], Path.of(args[4]));
        if (Variant.compresses()) {
            written.forEach(State::useSmoothValues);
            restarted.forEach(State::useSmoothValues);
        }
        written.forEach(State::fill);
        int warmUps = Integer.parseInt(args[6]);
        int rounds = warmUps + Integer.parseInt(args[7]);
        double[] commits = new double[rounds];
        double[] loads = new double[rounds];
        double[] planning = new double[rounds];
        double[] replanned = new double[rounds];
        AtomicReference<Object> lastLoad = new AtomicReference<>("");
        Object lastCommit = "";
        SessionFactory cairn = Variant.builder()
                .directory(Path.of(args[5]))
                .onRestart((rank, report) -> lastLoad.set(report))
                .build();
        long memoryBefore = memoryInUse(world);
        long memory;
        try (Session session = cairn.openSession(world)) {
            written.forEach(session::persist);
            for (int round = 0; round < rounds; round++) {
                CommitReport report = timed(world, commits, round, () -> commit(session));
                lastCommit = report;
                planning[round] = report.ranks().stream()
                                .mapToLong(rank -> rank.time(Phase.PLAN).toNanos())
                                .max()
                                .orElse(0)
                        / 1e9
                        / commits[round];
                for (Path file : filesOf(report)) {
                    if (Files.isRegularFile(file)) {
                        evict(file);
                    }
                }
                timed(world, loads, round, () -> inNewSession(cairn, world, restarted, Session::load));
                restarted.forEach(State::checkAndClear);
                delete(world, report);
                delete(
                        world,
                        timed(world, replanned, round, () -> inNewSession(cairn, world, written, Benchmark::commit)));
            }
            memory = memoryInUse(world) - memoryBefore;
        }
        double ranksInJvm = args[0].equals("threads") || args[0].equals("mpj") ? world.size() : 1;
        double mostMemory =
                Arrays.stream(world.allGather(memory / ranksInJvm / MIB)).max().orElse(0);
        if (world.rank() == 0) {
            System.err.println(lastCommit + System.lineSeparator() + lastLoad.get());
            System.out.printf(
                    Locale.ROOT,
                    "commit=%.3f load=%.3f replanned=%.3f planning=%.3f memory=%.0f%n",
                    median(commits, warmUps),
                    median(loads, warmUps),
                    median(replanned, warmUps),
                    median(planning, warmUps),
                    mostMemory);
        }
    }

    static CommitReport commit(Session session) {
        session.begin();
        return session.commit();
    }

    private static <T> T inNewSession(
            SessionFactory cairn, Communicator world, List<State> pieces, Function<Session, T> work) {
        try (Session session = cairn.openSession(world)) {
            pieces.forEach(session::persist);
            return work.apply(session);
        }
    }

    static <T> T timed(Communicator world, double[] seconds, int round, Supplier<T> work) {
        world.barrier();
        long start = System.nanoTime();
        T result = work.get();
        world.barrier();
        seconds[round] = (System.nanoTime() - start) / 1e9;
        return result;
    }

    /** Drops the file from this host's page cache, as the peers do before they read. */
    private static void evict(Path file) throws IOException, InterruptedException {
        if (new ProcessBuilder("dd", "if=" + file, "iflag=nocache", "count=0", "status=none")
                        .inheritIO()
                        .start()
                        .waitFor()
                != 0) {
            throw new IOException("dd could not drop " + file + " from the page cache");
        }
    }

    static void delete(Communicator world, CommitReport report) throws IOException {
        world.barrier();
        if (world.rank() == 0) {
            for (Path file : filesOf(report)) {
                Files.delete(file);
            }
        }
    }

    /** The files of a checkpoint, with each folder after what it holds. */
    static List<Path> filesOf(CommitReport report) throws IOException {
        Path top = report.checkpoint().path();
        String stem = String.valueOf(top.getFileName()).replace(".h5", ".");
        try (Stream<Path> all = Files.walk(top.resolveSibling(""))) {
            return all.filter(file ->
                            top.resolveSibling("").relativize(file).toString().startsWith(stem))
                    .sorted(Comparator.reverseOrder())
                    .toList();
        }
    }

    /** The live heap and the direct buffers of this JVM. */
    private static long memoryInUse(Communicator world) throws InterruptedException {
        world.barrier();
        System.gc();
        // Direct buffers are freed by another thread, after the collection.
        Thread.sleep(200);
        long bytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum();
        world.barrier();
        return bytes;
    }

    static double median(double[] values, int from) {
        double[] sorted = Arrays.stream(values, from, values.length).sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
