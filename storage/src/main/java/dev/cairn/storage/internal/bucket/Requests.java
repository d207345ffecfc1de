package dev.cairn.storage.internal.bucket;

import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.ObjectPath;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Makes one rank's requests, and tries each again after a passing failure. Thread-safe. */
public final class Requests {
    interface Request<T> {
        T make(ObjectClient client) throws RequestFailure;
    }

    interface Change {
        void make(ObjectClient client) throws RequestFailure;
    }

    private static final long FIRST_PAUSE_NANOS = 20_000_000;
    private static final long LONGEST_PAUSE_NANOS = 5_000_000_000L;
    private static final long FIRST_CONTACT_NANOS = 8_000_000_000L;
    private static final long WARNING_NANOS = 20_000_000_000L;

    final Buckets buckets;
    final Environment environment;
    private final long patienceNanos;

    /** A try that takes longer counts only as this: the job may have been suspended, and lost its connections for that reason. */
    private final long longestTryNanos;

    private final Consumer<String> warnings;
    private final CompletableFuture<?> givenUp;

    /** It gives up in time for its error, and not the other ranks' {@code timeout}, to name the cause. */
    public Requests(Buckets buckets, Environment environment, Duration timeout, Consumer<String> warnings) {
        this(
                buckets,
                environment,
                TimeUnit.NANOSECONDS.convert(timeout) / 4 * 3,
                TimeUnit.NANOSECONDS.convert(timeout) / 4,
                warnings,
                new CompletableFuture<>());
    }

    private Requests(
            Buckets buckets,
            Environment environment,
            long patienceNanos,
            long longestTryNanos,
            Consumer<String> warnings,
            CompletableFuture<?> givenUp) {
        this.buckets = buckets;
        this.environment = environment;
        this.patienceNanos = patienceNanos;
        this.longestTryNanos = longestTryNanos;
        this.warnings = warnings;
        this.givenUp = givenUp;
    }

    /** The same, but nothing is tried again once a future is done. */
    Requests until(CompletableFuture<?> end) {
        return new Requests(buckets, environment, patienceNanos, longestTryNanos, warnings, end);
    }

    /** For cleaning up, which must not hold an error back for long. */
    Requests briefly() {
        return new Requests(
                buckets,
                environment,
                Math.min(patienceNanos / 8, FIRST_CONTACT_NANOS / 4),
                longestTryNanos,
                warnings,
                givenUp);
    }

    <T> T get(String verb, ObjectPath path, Request<T> request) {
        return Io.get(verb, path, () -> make(path, request));
    }

    void run(String verb, ObjectPath path, Change change) {
        get(verb, path, client -> {
            change.make(client);
            return true;
        });
    }

    /** An object that does not exist gives a {@link NoSuchFileException}, as a file does. */
    <T> T make(ObjectPath path, Request<T> request) throws IOException {
        long lastFailure = environment.nanoTime();
        long spent = 0;
        long paused = 0;
        boolean hasWarned = false;
        for (long pause = FIRST_PAUSE_NANOS, tries = 1; ; pause = Math.min(LONGEST_PAUSE_NANOS, 2 * pause), tries++) {
            try {
                return once(request);
            } catch (RequestFailure failure) {
                if (failure.isAnswer) {
                    buckets.hasAnswered = true;
                }
                if (failure.kind() != RequestFailure.Kind.PASSING) {
                    throw failure.kind() == RequestFailure.Kind.NO_OBJECT
                            ? new NoSuchFileException(path.toString(), null, "no such object")
                            : failure;
                }
                long now = environment.nanoTime();
                spent += Math.min(now - lastFailure, paused + longestTryNanos);
                lastFailure = now;
                long left =
                        (buckets.hasAnswered ? patienceNanos : Math.min(patienceNanos, FIRST_CONTACT_NANOS)) - spent;
                if (spent > WARNING_NANOS && left > 0 && !hasWarned) {
                    hasWarned = true;
                    warnings.accept("A request for " + path + " keeps failing (" + failure.getMessage()
                            + "). Cairn goes on trying");
                }
                // Ranks that were throttled together must not come back together.
                long scattered = pause / 2 + Math.floorMod(environment.newId().getLeastSignificantBits(), pause / 2);
                paused = Math.min(left, scattered);
                if (left <= 0 || environment.await(givenUp, paused)) {
                    throw new RequestFailure(
                            RequestFailure.Kind.PASSING,
                            failure.getMessage() + ", in " + tries + " tries over "
                                    + TimeUnit.NANOSECONDS.toSeconds(spent) + " s");
                }
            }
        }
    }

    /** A client gives up at an interrupt, and no call of Cairn's does. */
    private <T> T once(Request<T> request) throws RequestFailure {
        boolean interrupted = Thread.interrupted();
        try {
            T answer = request.make(buckets.client());
            buckets.hasAnswered = true;
            return answer;
        } catch (Error | IllegalStateException e) {
            buckets.replaceClient();
            throw e;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            Heartbeat.beat();
        }
    }
}
