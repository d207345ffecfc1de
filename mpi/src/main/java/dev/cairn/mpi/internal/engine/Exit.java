package dev.cairn.mpi.internal.engine;

import dev.cairn.mpi.internal.RunningClock;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;

/** Ends a JVM that threads of MPJ Express would keep alive. */
public final class Exit {
    private Exit() {}

    /** Exits with 1, even if a shutdown hook hangs. */
    public static void withFailure() {
        haltAfter(Duration.ofSeconds(10), "A shutdown hook did not end.");
        System.exit(1);
    }

    /** Prints the failure, and leaves the launcher time to forward it and other ranks time to print theirs. */
    public static void report(String heading, Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        System.out.flush();
        System.err.print(heading + ": " + text);
        System.err.flush();
        Thread.interrupted();
        sleep(Duration.ofMillis(300));
    }

    /** Halts with 1 after the delay, unless the returned thread is interrupted first. */
    static Thread haltAfter(Duration delay, String reason) {
        Thread watchdog = new Thread(
                () -> {
                    if (sleep(delay)) {
                        System.err.println(reason + " Gave up after " + delay.toSeconds() + " s.");
                        Runtime.getRuntime().halt(1);
                    }
                },
                "cairn-watchdog");
        watchdog.setDaemon(true);
        watchdog.start();
        return watchdog;
    }

    private static boolean sleep(Duration delay) {
        try {
            RunningClock.await(delay, (time, unit) -> {
                unit.sleep(time);
                return false;
            });
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
