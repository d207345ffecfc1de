package dev.cairn.session.internal.timing;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a scheduler asks of the machine. Times are in seconds, as doubles, so that no duration overflows. */
interface Host {
    /** A clock that is never set, from any origin. Thread-safe. */
    default double seconds() {
        return System.nanoTime() / 1e9;
    }

    default Instant now() {
        return Instant.now();
    }

    default @Nullable String variable(String name) {
        return System.getenv(name);
    }

    /** Calls the listener, on any thread, for each such signal, until the result is run. */
    Runnable listen(String signal, Runnable listener);

    default Squeue squeue() {
        return new Squeue("squeue", Map.of());
    }

    /** For a thread in the background. */
    default void sleep(double seconds) throws InterruptedException {
        Thread.sleep(Math.round(1000 * seconds));
    }

    static double secondsOf(Duration time) {
        return time.getSeconds() + time.getNano() / 1e9;
    }

    static Host real(Consumer<String> warnings) {
        return (signal, listener) -> Signals.listen(signal, listener, warnings);
    }
}
