package dev.cairn.session.simulation;

import java.time.Duration;
import java.util.Locale;

/**
 * Runs seeds from the command line, and prints how many faults fired. It exits with 1 if any seed fails.
 *
 * <pre>
 * Soak FIRST COUNT               so many seeds
 * Soak FIRST faults ALL EACH     until ALL faults have fired, and EACH of every kind
 * Soak SEED trace                one seed, with every event and warning
 * </pre>
 */
public final class Soak {
    private static final int MAX_FAILURES = 10;
    private static final int PROGRESS_SEEDS = 100;

    private Soak() {}

    public static void main(String[] arguments) {
        boolean traced = arguments.length == 2 && arguments[1].equals("trace");
        boolean byFaults = arguments.length == 4 && arguments[1].equals("faults");
        if (arguments.length != 2 && !byFaults) {
            System.err.println("Usage: Soak FIRST COUNT | Soak FIRST faults ALL EACH | Soak SEED trace");
            System.exit(2);
        }
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", traced ? "warn" : "off");
        long first = Long.parseLong(arguments[0]);
        long count = traced ? 1 : byFaults ? Long.MAX_VALUE : Long.parseLong(arguments[1]);
        long all = byFaults ? Long.parseLong(arguments[2]) : Long.MAX_VALUE;
        long each = byFaults ? Long.parseLong(arguments[3]) : 0;
        Counts counts = new Counts();
        long start = System.nanoTime();
        long seed = first;
        int failures = 0;
        for (;
                seed - first < count
                        && failures < MAX_FAILURES
                        && (counts.faults() < all || counts.ofRarestFault() < each);
                seed++) {
            try {
                Simulation.run(seed, counts, traced ? System.out : null);
            } catch (AssertionError e) {
                System.out.println(e.getMessage());
                if (failures++ == 0) {
                    e.printStackTrace();
                }
            }
            if ((seed - first + 1) % PROGRESS_SEEDS == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "Up to seed %d: %,d jobs, %,d faults, %,d of the rarest kind, %.1f s of processor time%n",
                        seed,
                        counts.jobs,
                        counts.faults(),
                        counts.ofRarestFault(),
                        processorSeconds());
            }
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.printf(
                Locale.ROOT,
                "%s%nSeeds %d to %d: %d failed, in %.0f s, at %.0f jobs and %.0f faults a second%n",
                counts,
                first,
                seed - 1,
                failures,
                seconds,
                counts.jobs / seconds,
                counts.faults() / seconds);
        System.exit(failures == 0 ? 0 : 1);
    }

    private static double processorSeconds() {
        return ProcessHandle.current()
                        .info()
                        .totalCpuDuration()
                        .orElse(Duration.ZERO)
                        .toMillis()
                / 1e3;
    }
}
