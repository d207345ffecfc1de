package dev.cairn.benchmarks;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.Compression;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.RankTask;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Times what commits cost a long run: how long an asynchronous one blocks, beside a plain copy of the state and a
 * synchronous commit; and compressed commits of a smooth field. It takes the arguments of {@link Benchmark}, on native MPI.
 */
public final class LongRuns implements RankTask {
    private static final int LEVEL = 1;

    private final String[] args;
    private final int warmUps;
    private final int repeats;
    private final Map<String, Double> figures = new LinkedHashMap<>();

    private LongRuns(String[] args) {
        this.args = args;
        warmUps = Integer.parseInt(args[6]);
        repeats = Integer.parseInt(args[7]);
    }

    /** Prints one line of {@code name=value} pairs. */
    public static void main(String[] args) {
        Ranks.mpi(new LongRuns(args));
    }

    @Override
    public void run(Communicator world) throws IOException {
        List<State> state = Layout.piecesOf(world.rank(), args[2], Path.of(args[3]));
        state.forEach(State::useSmoothValues);
        state.forEach(State::fill);
        timeBlocking(world, state);
        timeCompression(world, state, "deflate", Compression.deflate(LEVEL));
        timeCompression(world, state, "zstd", Compression.zstd(LEVEL));
        figures.put("level", (double) LEVEL);
        if (world.rank() == 0) {
            System.out.println(figures.entrySet().stream().map(Object::toString).collect(Collectors.joining(" ")));
        }
    }

    private void timeBlocking(Communicator world, List<State> state) throws IOException {
        List<double[]> fields =
                state.stream().flatMap(piece -> Stream.of(piece.fields())).toList();
        List<double[]> copies = fields.stream().map(double[]::clone).toList();
        double[] copying = new double[warmUps + repeats];
        double[] blocked = new double[copying.length];
        double[] synchronous = new double[copying.length];
        try (Session session =
                Cairn.builder().directory(Path.of(args[5])).build().openSession(world)) {
            state.forEach(session::persist);
            for (int round = 0; round < copying.length; round++) {
                Benchmark.timed(world, copying, round, () -> {
                    for (int i = 0; i < fields.size(); i++) {
                        System.arraycopy(fields.get(i), 0, copies.get(i), 0, fields.get(i).length);
                    }
                    return copies;
                });
                // No barrier after it: that would time the background's start as well.
                world.barrier();
                long start = System.nanoTime();
                session.begin();
                CompletableFuture<CommitReport> report = session.commitAsync();
                double seconds = (System.nanoTime() - start) / 1e9;
                Benchmark.delete(world, report.join());
                blocked[round] = Arrays.stream(world.allGather(seconds)).max().orElseThrow();
                Benchmark.delete(world, Benchmark.timed(world, synchronous, round, () -> Benchmark.commit(session)));
            }
        }
        figures.put("copy", Benchmark.median(copying, warmUps));
        figures.put("blocked", Benchmark.median(blocked, warmUps));
        figures.put("synchronous", Benchmark.median(synchronous, warmUps));
    }

    private void timeCompression(Communicator world, List<State> state, String name, Compression how)
            throws IOException {
        double[] commits = new double[1 + repeats];
        double[] loads = new double[commits.length];
        SessionFactory cairn =
                Cairn.builder().directory(Path.of(args[5])).compression(how).build();
        try (Session session = cairn.openSession(world)) {
            state.forEach(session::persist);
            for (int round = 0; round < commits.length; round++) {
                CommitReport report = Benchmark.timed(world, commits, round, () -> Benchmark.commit(session));
                state.forEach(State::checkAndClear);
                Benchmark.timed(world, loads, round, session::load);
                describe(name, report.checkpoint().path());
                Benchmark.delete(world, report);
            }
        }
        state.forEach(State::checkAndClear);
        state.forEach(State::fill);
        figures.put(name, Benchmark.median(commits, 1));
        figures.put(name + "-load", Benchmark.median(loads, 1));
    }

    private void describe(String name, Path file) throws IOException {
        try (CheckpointReader reader = Cairn.open(file)) {
            long cells = reader.arrays().stream()
                    .mapToLong(path -> Arrays.stream(reader.shape(path)).reduce(1, Math::multiplyExact))
                    .sum();
            figures.put(name + "-ratio", (double) cells * Double.BYTES / (double) Files.size(file));
            long[] chunk = reader.chunkShape(reader.arrays().get(0));
            for (int axis = 0; axis < chunk.length; axis++) {
                figures.put("edge" + axis, (double) chunk[axis]);
            }
        }
    }
}
