package dev.cairn.benchmarks;

import dev.cairn.api.Communicator;
import dev.cairn.api.Parts;
import dev.cairn.api.Session;
import dev.cairn.mpi.RankTask;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * Times whole and incremental commits in turn, with a part for each rank, while a share of the cells changes in a moving front.
 * It prints one line of {@code name=value} pairs: seconds, and the share of the state that is written.
 *
 * <pre>
 * Increments ENGINE RANKS WORKLOAD WRITE_LAYOUT READ_LAYOUT DIRECTORY WARM_UPS REPEATS
 * </pre>
 */
public final class Increments implements RankTask {
    private final String[] args;

    private Increments(String[] args) {
        this.args = args;
    }

    /** Runs on the engine that the first argument names. */
    public static void main(String[] args) {
        Benchmark.start(args, Increments::new);
    }

    @Override
    public void run(Communicator world) throws IOException {
        List<State> pieces = Layout.piecesOf(world.rank(), args[2], Path.of(args[3]));
        pieces.forEach(State::fill);
        String figures = measure(world, pieces, 2) + " " + measure(world, pieces, 100);
        if (world.rank() == 0) {
            System.out.println(figures);
        }
    }

    private String measure(Communicator world, List<State> pieces, int percent) {
        int warmUps = Integer.parseInt(args[6]);
        int rounds = warmUps + Integer.parseInt(args[7]);
        double[] wholeTimes = new double[rounds];
        double[] times = new double[rounds];
        double written = 0;
        Cairn.Builder builder = Cairn.builder().parts(Parts.perRank()).keepLast(2);
        try (Session whole = builder.directory(Path.of(args[5], "whole-" + percent))
                        .build()
                        .openSession(world);
                Session incremental = builder.directory(Path.of(args[5], "incremental-" + percent))
                        .incremental()
                        .build()
                        .openSession(world)) {
            pieces.forEach(whole::persist);
            pieces.forEach(incremental::persist);
            for (int round = 0; round < rounds; round++) {
                change(pieces, round, percent);
                long all = Benchmark.timed(world, wholeTimes, round, () -> Benchmark.commit(whole))
                        .bytesWritten();
                long some = Benchmark.timed(world, times, round, () -> Benchmark.commit(incremental))
                        .bytesWritten();
                written += round < warmUps ? 0 : (double) some / all / (rounds - warmUps);
            }
        }
        return String.format(
                Locale.ROOT,
                "whole-%1$d=%2$.3f incremental-%1$d=%3$.3f written-%1$d=%4$.3f",
                percent,
                Benchmark.median(wholeTimes, warmUps),
                Benchmark.median(times, warmUps),
                written);
    }

    private static void change(List<State> pieces, int round, int percent) {
        for (State piece : pieces) {
            for (double[] field : piece.fields()) {
                int start = round * percent % 100;
                for (int cell = (int) (field.length * (start / 100.0));
                        cell < field.length * ((start + percent) / 100.0);
                        cell++) {
                    field[cell]++;
                }
            }
        }
    }
}
