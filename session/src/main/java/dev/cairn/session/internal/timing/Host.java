package dev.cairn.session.internal.timing;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a scheduler asks of the machine. Times are in seconds, as doubles, so that no duration overflows. */
interface Host {
    /** A clock that is never set, from any origin. Thread-safe. */
    double seconds();

    Instant now();

    @Nullable
    String variable(String name);

    /** Calls the listener, on any thread, for each such signal, until the result is run. */
    Runnable listen(String signal, Runnable listener);

    Squeue squeue();

    /** For a thread in the background. */
    void sleep(double seconds) throws InterruptedException;

    static double secondsOf(Duration time) {
        return time.getSeconds() + time.getNano() / 1e9;
    }

    static Host real(Consumer<String> warnings) {
        long origin = System.nanoTime();
        return new Host() {
            @Override
            public double seconds() {
                return (System.nanoTime() - origin) / 1e9;
            }

            @Override
            public Instant now() {
                return Instant.now();
            }

            @Override
            public @Nullable String variable(String name) {
                return System.getenv(name);
            }

            @Override
            public Squeue squeue() {
                return new Squeue("squeue", Map.of());
            }

            @Override
            public void sleep(double seconds) throws InterruptedException {
                Thread.sleep(Math.round(1000 * seconds));
            }

            @Override
            public Runnable listen(String signal, Runnable listener) {
                return Signals.listen(signal, listener, warnings);
            }
        };
    }
}
