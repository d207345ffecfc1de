package dev.cairn.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import dev.cairn.api.Block;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Measures the processor time of a whole job of thread ranks: a commit, and a load in which each rank takes its neighbour's cells.
 *
 * <pre>
 * ManyRanks DIRECTORY RANKS...
 * </pre>
 */
public final class ManyRanks {
    private static final int EDGE = 16;

    private ManyRanks() {}

    /** Runs a job for each number of ranks, and prints that number with the seconds of all threads of the JVM. */
    public static void main(String[] args) {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        for (int job = 1; job < args.length; job++) {
            SessionFactory cairn =
                    Cairn.builder().directory(Path.of(args[0], "job-" + job)).build();
            long start = system.getProcessCpuTime();
            Ranks.threads(Integer.parseInt(args[job]), world -> run(cairn, world));
            System.out.printf(Locale.ROOT, "%s %.3f%n", args[job], (system.getProcessCpuTime() - start) / 1e9);
        }
    }

    private static void run(SessionFactory cairn, Communicator world) {
        try (Session session = cairn.openSession(world)) {
            Zone own = zone(world.rank(), world.size());
            own.fill();
            session.persist(own);
            Benchmark.commit(session);
        }
        try (Session session = cairn.openSession(world)) {
            Zone next = zone((world.rank() + 1) % world.size(), world.size());
            session.persist(next);
            session.load();
            next.checkAndClear();
        }
    }

    private static Zone zone(long place, long places) {
        return new Zone(
                0, Block.of(new long[] {places * EDGE, EDGE, EDGE}, new long[] {place * EDGE, 0, 0}, new long[] {
                    EDGE, EDGE, EDGE
                }));
    }
}
