package dev.cairn.session.simulation;

import dev.cairn.api.Compression;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.session.Cairn;
import dev.cairn.storage.internal.bucket.Buckets;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;

/** The settings of all jobs in one directory. */
record Settings(
        Path directory,
        int keepLast,
        int keepEvery,
        int alignment,
        Compression compression,
        int threads,
        boolean background,
        boolean inBucket) {
    static Settings draw(SplittableRandom random, String name) {
        return new Settings(
                Path.of("/cairn-simulation", name),
                random.nextInt(4),
                random.nextInt(4) == 0 ? 3 : 0,
                8 << 3 * random.nextInt(4),
                switch (random.nextInt(8)) {
                    case 0 -> Compression.deflate(1);
                    case 1, 2 -> Compression.zstd(1);
                    default -> Compression.NONE;
                },
                1 + random.nextInt(3),
                random.nextInt(8) > 0,
                random.nextInt(4) == 0);
    }

    URI location() {
        return URI.create("s3:/" + directory);
    }

    /** A factory for the simulated ranks of one job. */
    SessionFactory factory(Form form, Bucket bucket) {
        Cairn.Builder builder = Cairn.builder()
                .timeout(Duration.ofNanos(Job.TIMEOUT_NANOS))
                .alignment(alignment)
                .compression(compression)
                .threads(threads)
                .asyncBudget(background ? 1L << 30 : 1024)
                // The programs load only some arrays, and go on after a load that has failed.
                .allow(Slip.DROPPED_STATE)
                .allow(Slip.MIXED_STATE)
                .allow(Slip.REPEATED_LOAD)

                // Parts and uploads go in several steps, of which an operation of any kind may fail.
                .onWarning((rank, warning) -> Host.current().job.removalFailed |= warning.startsWith("Cannot remove"))
                .onCommit((rank, report) -> inListener());
        if (inBucket) {
            builder.location(location()).objectStore(new Buckets(new FaultyBucket(bucket).client()));
        } else {
            form.applyTo(builder.directory(directory).layer((below, rank) -> new FaultyStorage(Host.current())));
        }
        if (keepLast > 0) {
            builder.keepLast(keepLast);
        }
        if (keepEvery > 0) {
            builder.keepEvery(keepEvery);
        }
        return builder.build();
    }

    /** A listener's failure is only a warning, so it excuses no failure of a call. */
    private static void inListener() {
        Host host = Host.current();
        if (host.job.faults.fires(host, Fault.CALLBACK_ERROR, 1)) {
            throw new InjectedError("a listener");
        }
    }
}
