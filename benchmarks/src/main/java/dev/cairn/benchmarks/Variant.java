package dev.cairn.benchmarks;

import dev.cairn.api.Compression;
import dev.cairn.api.Parts;
import dev.cairn.api.io.ForwardingFile;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * What system properties change in a benchmark: {@code benchmark.threads}, {@code benchmark.compression},
 * {@code benchmark.parts}, and
 * {@code benchmark.delay}, which is the milliseconds that a layer adds to every read.
 */
final class Variant {
    private static final String COMPRESSION = "benchmark.compression";

    private Variant() {}

    static boolean compresses() {
        return System.getProperty(COMPRESSION) != null;
    }

    static Cairn.Builder builder() {
        Cairn.Builder builder = Cairn.builder().compression(Compression.of(System.getProperty(COMPRESSION, "none")));
        Integer threads = Integer.getInteger("benchmark.threads");
        String parts = System.getProperty("benchmark.parts");
        Long delay = Long.getLong("benchmark.delay");
        if (threads != null) {
            builder.threads(threads);
        }
        if (parts != null) {
            builder.parts(Parts.of(parts));
        }
        if (delay != null) {
            builder.layer((below, rank) -> delayed(below, delay));
        }
        return builder;
    }

    private static Storage delayed(Storage below, long millis) {
        return new ForwardingStorage(below) {
            @Override
            protected StorageFile wrap(Path path, StorageFile file) {
                return new ForwardingFile(file) {
                    @Override
                    public int read(ByteBuffer into, long offset) throws IOException {
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
                        return super.read(into, offset);
                    }
                };
            }
        };
    }
}
