package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.api.Block;
import dev.cairn.api.Compression;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.InvalidStateException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.ForwardingFile;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits and loads that are large enough for a rank's threads to share them, and for reads to be planned as ranges. */
class ThreadsTest extends OnThreads {
    private static final int MIB = 1 << 20;
    private static final int TILE_CELLS = 4096;
    private static final int TILES = 1536;

    @Checkpointed("tiles")
    static final class Tile {
        @Decomposition
        final Block block;

        @FieldArray
        @Finite
        final double[] cells = new double[TILE_CELLS];

        Tile(long number) {
            block = span((long) TILES * TILE_CELLS, number * TILE_CELLS, (number + 1) * TILE_CELLS);
        }

        double[] expected() {
            double[] values = new double[TILE_CELLS];
            long first = block.offset()[0];
            Arrays.setAll(values, cell -> first + cell + 0.5);
            return values;
        }
    }

    private interface Hook {
        void before(int rank, long offset, int length) throws IOException;
    }

    /** Calls a hook before each read of chunks, which are far longer than any other. */
    private record Reads(boolean allowsConcurrentReads, Hook hook) implements StorageLayer {
        @Override
        public Storage wrap(Storage below, int rank) {
            return new ForwardingStorage(below) {
                @Override
                protected StorageFile wrap(Path path, StorageFile file) {
                    return new ForwardingFile(file) {
                        @Override
                        public int read(ByteBuffer into, long offset) throws IOException {
                            if (into.isDirect()) {
                                hook.before(rank, offset, into.remaining());
                            }
                            return super.read(into, offset);
                        }
                    };
                }
            };
        }
    }

    /** 48 MiB, dealt at random. */
    private static List<Tile> tiles(int rank, int ranks, long seed) {
        Random dealer = new Random(seed);
        return IntStream.range(0, TILES)
                .filter(tile -> dealer.nextInt(ranks) == rank)
                .mapToObj(Tile::new)
                .toList();
    }

    private static List<Tile> filled(int rank, int ranks) {
        List<Tile> tiles = tiles(rank, ranks, 1);
        tiles.forEach(tile -> System.arraycopy(tile.expected(), 0, tile.cells, 0, TILE_CELLS));
        return tiles;
    }

    private void write(int ranks) {
        save(ranks, rank -> filled(rank, ranks));
    }

    private static void loadAndCheck(Session session, int rank, int ranks, long seed) {
        List<Tile> tiles = tiles(rank, ranks, seed);
        load(session, tiles.toArray());
        assertThat(tiles).allMatch(tile -> Arrays.equals(tile.cells, tile.expected()));
    }

    private void read(int ranks, long seed) {
        on(ranks, (session, rank) -> loadAndCheck(session, rank, ranks, seed));
    }

    @ParameterizedTest
    @CsvSource({"1, 1, none", "2, 5, none", "1, 4, zstd:1", "3, 2, deflate:1"})
    void everyValueComesBackOnAnyNumberOfThreads(int ranks, int threads, String compression) {
        cairn = builder()
                .threads(threads)
                .compression(Compression.of(compression))
                .build();
        write(ranks);

        read(ranks, 2);
        read(ranks + 1, 2);
        Judges.conda("""
                import sys, h5py, hdf5plugin, numpy as np
                cells = h5py.File(sys.argv[1])["tiles/cells"][:]
                assert np.array_equal(cells, np.arange(1536 * 4096) + 0.5)
                """, newest());
    }

    @Test
    void oneThreadIsTheCallersAlone() {
        write(1);
        Set<String> readers = ConcurrentHashMap.newKeySet();
        cairn = builder()
                .threads(1)
                .layer(new Reads(
                        true,
                        (rank, offset, length) ->
                                readers.add(Thread.currentThread().getName())))
                .build();

        try (Session session = cairn.openSession()) {
            loadAndCheck(session, 0, 1, 2);
        }

        assertThat(readers).containsExactly(Thread.currentThread().getName());
    }

    @Test
    void aLayerGetsOneReadAtATimeUnlessItAllowsMore() {
        write(1);
        AtomicInteger inFlight = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Hook counts = (rank, offset, length) -> {
            most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            LockSupport.parkNanos(20_000_000);
            inFlight.decrementAndGet();
        };
        cairn = builder()
                .threads(4)
                .layer(new Reads(true, (rank, offset, length) -> {}))
                .layer(new Reads(false, counts))
                .build();

        read(1, 2);

        assertThat(most).hasValue(1);
    }

    @Test
    void severalReadsAreInFlightWhereTheLayersAllowIt() {
        write(1);
        CountDownLatch together = new CountDownLatch(4);
        cairn = builder()
                .layer(new Reads(true, (rank, offset, length) -> meet(together)))
                .build();

        read(1, 2);

        assertThat(together.getCount()).isZero();
    }

    private static void meet(CountDownLatch latch) throws IOException {
        latch.countDown();
        try {
            if (!latch.await(30, TimeUnit.SECONDS)) {
                throw new IOException("The others never came");
            }
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    @Test
    void ranksWithScatteredChunksReadOneLongRangeEach() {
        write(2);
        Map<Integer, List<long[]>> reads = new ConcurrentHashMap<>();
        Hook notes = (rank, offset, length) ->
                reads.computeIfAbsent(rank, key -> new CopyOnWriteArrayList<>()).add(new long[] {offset, length});
        cairn = builder().layer(new Reads(false, notes)).build();

        read(3, 2);

        assertThat(reads).hasSize(3).allSatisfy((rank, own) -> {
            long bytes = own.stream().mapToLong(read -> read[1]).sum();
            long first = own.stream().mapToLong(read -> read[0]).min().orElseThrow();
            long end = own.stream().mapToLong(read -> read[0] + read[1]).max().orElseThrow();
            assertThat(own).hasSizeLessThanOrEqualTo(3);
            assertThat(bytes).isBetween(15L * MIB, 17L * MIB);
            assertThat(end - first).isLessThan(bytes + MIB);
        });
    }

    @Test
    void nothingTravelsToTheRanksThatWroteIt() {
        write(3);
        List<Long> sent = new CopyOnWriteArrayList<>();
        cairn = builder()
                .layer(new Reads(false, (rank, offset, length) -> {}))
                .onRestart((rank, report) -> sent.add(report.ranks().get(rank).cellBytesSent()))
                .build();

        read(3, 1);

        assertThat(sent).containsExactly(0L, 0L, 0L);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 6})
    void aReadThatFailsOnAnyThreadFailsAllRanksAndTheNextLoadWorks(int failing) {
        write(2);
        AtomicInteger reads = new AtomicInteger();
        cairn = builder()
                .threads(3)
                .layer(new Reads(true, (rank, offset, length) -> {
                    if (rank == 1 && reads.incrementAndGet() == failing) {
                        throw new IOException("Input/output error");
                    }
                }))
                .build();

        on(2, (session, rank) -> {
            List<Tile> tiles = tiles(rank, 2, 2);
            assertThatThrownBy(() -> load(session, tiles.toArray()))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContainingAll("rank 1", "Input/output error");
            session.load();
            assertThat(tiles).allMatch(tile -> Arrays.equals(tile.cells, tile.expected()));
        });
    }

    @Test
    void damageThatAnyThreadFindsLeavesNothingOfItsCheckpoint() throws IOException {
        cairn = builder().threads(4).build();
        write(2);
        try (FileChannel file = FileChannel.open(newest(), StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.wrap(new byte[] {1, 2, 3}), 40L * MIB);
        }

        on(2, (session, rank) -> {
            List<Tile> tiles = tiles(rank, 2, 2);
            assertThatThrownBy(() -> load(session, tiles.toArray())).isInstanceOf(DamagedCheckpointException.class);
            assertThat(tiles).allMatch(tile -> Arrays.equals(tile.cells, new double[TILE_CELLS]));
        });
    }

    @Test
    void aValueThatAnyThreadRefusesStopsTheCommit() {
        cairn = builder().threads(4).build();

        assertThat(failure(2, (session, rank) -> {
                    List<Tile> tiles = filled(rank, 2);
                    tiles.get(500).cells[7] = rank == 1 ? Double.NaN : 0;
                    commit(session, tiles.toArray());
                }))
                .isInstanceOf(InvalidStateException.class)
                .hasMessageContainingAll("rank 1", "/tiles/cells", "NaN");
        assertThat(files()).isEmpty();
    }

    @Test
    void aRankWhoseHelperIsStuckInAReadIsNamedAtTheTimeout() {
        write(2);
        CountDownLatch givenUp = new CountDownLatch(2);
        AtomicBoolean stuck = new AtomicBoolean();
        cairn = builder()
                .timeout(Duration.ofSeconds(2))
                .layer(new Reads(true, (rank, offset, length) -> {
                    if (rank == 1
                            && Thread.currentThread().getName().equals("cairn-worker")
                            && !stuck.getAndSet(true)) {
                        meet(givenUp);
                    }
                    LockSupport.parkNanos(20_000_000);
                }))
                .build();

        on(2, (session, rank) -> {
            Throwable thrown =
                    catchThrowable(() -> load(session, tiles(rank, 2, 2).toArray()));
            givenUp.countDown();
            assertThat(thrown)
                    .isInstanceOf(RankFailureException.class)
                    .hasMessageContainingAll("rank 1", "did not answer");
        });
    }

    @Test
    void aCountBelowOneIsRefused() {
        assertThatThrownBy(() -> builder().threads(0)).hasMessageContaining("threads must be 1 or more, not 0");
    }

    /** JDK 17 has confined memory in an incubating module, and later ones in {@code java.lang.foreign}. */
    private static DoubleBuffer confined(int cells) throws ReflectiveOperationException {
        boolean incubates = Runtime.version().feature() == 17;
        Class<?> segments =
                Class.forName(incubates ? "jdk.incubator.foreign.MemorySegment" : "java.lang.foreign.MemorySegment");
        Class<?> scopes = Class.forName(incubates ? "jdk.incubator.foreign.ResourceScope" : "java.lang.foreign.Arena");
        Object scope =
                scopes.getMethod(incubates ? "newConfinedScope" : "ofConfined").invoke(null);
        Object segment = incubates
                ? segments.getMethod("allocateNative", long.class, scopes).invoke(null, 8L * cells, scope)
                : scopes.getMethod("allocate", long.class).invoke(scope, 8L * cells);
        return ((ByteBuffer) segments.getMethod("asByteBuffer").invoke(segment)).asDoubleBuffer();
    }

    /** Commits and loads 48 MiB on four threads and through a layer: in confined memory, or else on the heap. */
    public static final class Large {
        public static void main(String[] args) throws ReflectiveOperationException {
            int length = TILES * TILE_CELLS;
            DoubleBuffer cells = args[1].equals("confined") ? confined(length) : DoubleBuffer.allocate(length);
            IntStream.range(0, length).forEach(cell -> cells.put(cell, cell));
            SessionFactory cairn = Cairn.builder()
                    .directory(Path.of(args[0]))
                    .threads(Integer.parseInt(args[2]))
                    .layer((below, rank) -> below)
                    .build();
            try (Session session = cairn.openSession()) {
                session.bind("/cells", span(length, 0, length), cells);
                commit(session);
                cells.put(0, new double[length]);
                session.reload();
            }
            System.out.println("All back: " + IntStream.range(0, length).allMatch(cell -> cells.get(cell) == cell));
        }
    }

    @Test
    void memoryThatIsConfinedToTheCallersThreadStaysThere() {
        int jdk = Runtime.version().feature();
        Assumptions.assumeTrue(jdk == 17 || jdk >= 22, "This JDK has confined memory only as a preview");
        Job job = Job.of(Engine.THREADS, 1, Large.class)
                .jvmOptions("--add-modules=" + (jdk == 17 ? "jdk.incubator.foreign" : "java.base"));

        assertThat(job.arguments(directory, "confined", 4).run().successfulOutput())
                .contains("All back: true");
    }

    @Test
    void withLittleDirectMemoryALoadMakesShortReads() {
        Job job = Job.of(Engine.THREADS, 1, Large.class).jvmOptions("-XX:MaxDirectMemorySize=16m");

        assertThat(job.arguments(directory, "heap", 2).run().successfulOutput()).contains("All back: true");
    }
}
