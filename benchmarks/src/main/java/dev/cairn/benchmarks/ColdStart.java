package dev.cairn.benchmarks;

import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.mpi.RankTask;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * Times the first commit or the first load of a JVM, from building the factory to a barrier after the call.
 *
 * <pre>
 * ColdStart ENGINE RANKS WORKLOAD LAYOUT DIRECTORY commit|load
 * </pre>
 */
public final class ColdStart implements RankTask {
    private final String[] args;

    /** Takes the arguments of {@link #main}. */
    public ColdStart(String[] args) {
        this.args = args.clone();
    }

    /** Runs on the engine that the first argument names. */
    public static void main(String[] args) {
        Benchmark.start(args, ColdStart::new);
    }

    @Override
    public void run(Communicator world) throws IOException {
        List<State> pieces = Layout.piecesOf(world.rank(), args[2], Path.of(args[3]));
        boolean loads = args[5].equals("load");
        if (!loads) {
            pieces.forEach(State::fill);
        }
        world.barrier();
        long start = System.nanoTime();
        long end;
        try (Session session =
                Variant.builder().directory(Path.of(args[4])).build().openSession(world)) {
            for (State piece : pieces) {
                session.persist(piece);
            }
            if (loads) {
                session.load();
            } else {
                session.begin();
                session.commit();
            }
            world.barrier();
            end = System.nanoTime();
        }
        if (loads) {
            pieces.forEach(State::checkAndClear);
        }
        if (world.rank() == 0) {
            System.out.printf(Locale.ROOT, "cold-%s=%.3f%n", args[5], (end - start) / 1e9);
        }
    }
}
