package dev.cairn.benchmarks;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * The least that Java must do for a checkpoint with checksums, with nothing of Cairn: no format, no plan and no messages. A thread for
 * each rank copies one array through a buffer to a new file, and back. It prints the median seconds of both.
 *
 * <pre>
 * BareLoop RANKS BYTES one|each DIRECTORY WARM_UPS REPEATS
 * </pre>
 */
public final class BareLoop {
    private static final int STEP = 1 << 17;
    private static final int PAGE = 4096;

    private final Path path;
    private final long start;
    private final double[] cells;
    private final long[] checksums;
    private final ByteBuffer bytes = ByteBuffer.allocateDirect(STEP * Double.BYTES + 2 * PAGE)
            .alignedSlice(PAGE)
            .order(ByteOrder.nativeOrder());
    private final DoubleBuffer doubles = bytes.asDoubleBuffer();

    private BareLoop(Path path, long start, int count) {
        this.path = path;
        this.start = start;
        cells = IntStream.range(0, count).asDoubleStream().toArray();
        checksums = new long[count / STEP + 1];
    }

    /** Writes one file, or a file for each rank. */
    public static void main(String[] args) throws IOException {
        int ranks = Integer.parseInt(args[0]);
        int count = Math.toIntExact(Long.parseLong(args[1]) / ranks / Double.BYTES);
        boolean shares = args[2].equals("one");
        List<BareLoop> loops = IntStream.range(0, ranks)
                .mapToObj(rank -> new BareLoop(
                        Path.of(args[3], "loop-" + (shares ? 0 : rank)),
                        shares ? (long) rank * count * Double.BYTES : 0,
                        count))
                .toList();
        int warmUps = Integer.parseInt(args[4]);
        double[] commits = new double[warmUps + Integer.parseInt(args[5])];
        double[] loads = new double[commits.length];
        for (int round = 0; round < commits.length; round++) {
            commits[round] = timed(loops, true);
            loops.forEach(loop -> Arrays.fill(loop.cells, 0));
            loads[round] = timed(loops, false);
            for (BareLoop loop : loops) {
                if (!IntStream.range(0, count).allMatch(cell -> loop.cells[cell] == cell)) {
                    throw new IllegalStateException(loop.path + " came back with other values");
                }
                Files.deleteIfExists(loop.path);
            }
        }
        System.out.printf(
                Locale.ROOT,
                "commit=%.3f load=%.3f%n",
                Benchmark.median(commits, warmUps),
                Benchmark.median(loads, warmUps));
    }

    private static double timed(List<BareLoop> loops, boolean writes) {
        long begun = System.nanoTime();
        loops.stream()
                .map(loop -> CompletableFuture.runAsync(() -> loop.transfer(writes), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        return (System.nanoTime() - begun) / 1e9;
    }

    private void transfer(boolean writes) {
        try (FileChannel file = FileChannel.open(path, writes ? Set.of(CREATE, WRITE) : Set.of(READ))) {
            for (int first = 0; first < cells.length; first += STEP) {
                int count = Math.min(STEP, cells.length - first);
                long offset = start + (long) first * Double.BYTES;
                bytes.clear().limit(count * Double.BYTES);
                if (writes) {
                    write(file, offset, first, count);
                } else {
                    read(file, offset, first, count);
                }
            }
            if (writes) {
                file.force(true);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(FileChannel file, long offset, int first, int count) throws IOException {
        doubles.put(0, cells, first, count);
        checksums[first / STEP] = checksum();
        while (bytes.hasRemaining()) {
            file.write(bytes, offset + bytes.position());
        }
    }

    private void read(FileChannel file, long offset, int first, int count) throws IOException {
        file.read(bytes, offset);
        if (bytes.hasRemaining() || checksum() != checksums[first / STEP]) {
            throw new IOException(path + " is short or damaged at " + offset);
        }
        doubles.get(0, cells, first, count);
    }

    private long checksum() {
        CRC32C sum = new CRC32C();
        sum.update(bytes.slice(0, bytes.limit()));
        return sum.getValue();
    }
}
