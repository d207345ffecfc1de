package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CommitReport;
import dev.cairn.api.LoadReport;
import dev.cairn.api.Parts;
import dev.cairn.api.RankReport;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.Ranks;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Counts, and never times, what the busiest rank does as ranks and pieces grow. The heap that a rank's thread allocates
 * bounds its memory from above.
 */
class ScalingTest {
    private static final int EDGE = 16;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @TempDir
    Path directory;

    @Checkpointed("grid")
    static final class Tile {
        @Decomposition
        final Block block;

        @FieldArray
        final double[] values;

        Tile(Block block) {
            this.block = block;
            values = new double[block.arrayLength()];
        }
    }

    /** The most that any rank received and allocated in one call, and the messages of rank 0 and of the busiest other. */
    record Peak(long received, long messagesOfRankZero, long messages, long allocated) {
        static Peak of(List<RankReport> ranks, AtomicLong allocated) {
            return new Peak(
                    ranks.stream().mapToLong(RankReport::bytesReceived).max().orElseThrow(),
                    ranks.get(0).messagesSent(),
                    ranks.stream()
                            .skip(1)
                            .mapToLong(RankReport::messagesSent)
                            .max()
                            .orElseThrow(),
                    allocated.get());
        }
    }

    record Peaks(Peak commit, Peak load) {}

    /** Each rank writes a strip of tiles, and loads one that is shifted by half a tile into its neighbour's. */
    private Peaks measure(int ranks, int tilesPerRank) {
        long[] shape = {(long) EDGE * ranks, (long) EDGE * tilesPerRank};
        AtomicReference<CommitReport> commit = new AtomicReference<>();
        AtomicReference<LoadReport> load = new AtomicReference<>();
        AtomicLong inCommit = new AtomicLong();
        AtomicLong inLoad = new AtomicLong();
        SessionFactory cairn = Cairn.builder()
                .directory(directory.resolve(ranks + "x" + tilesPerRank))
                .timeout(Duration.ofMinutes(4))
                .onCommit((rank, report) -> commit.set(report))
                .onRestart((rank, report) -> load.set(report))
                .build();
        Ranks.threads(ranks, world -> {
            try (Session session = cairn.openSession(world)) {
                for (Tile tile : strip(shape, (long) EDGE * world.rank())) {
                    Boxes.forEachCell(tile.block, (local, global) -> tile.values[local] = global);
                    session.persist(tile);
                }
                session.begin();
                countAllocation(inCommit, session::commit);
            }
            try (Session session = cairn.openSession(world)) {
                List<Tile> tiles = strip(shape, (long) EDGE * world.rank() + EDGE / 2);
                tiles.forEach(session::persist);
                countAllocation(inLoad, session::load);
                tiles.forEach(tile -> assertThat(tile.values[0])
                        .isEqualTo((double) tile.block.offset()[0] * shape[1]
                                + tile.block.offset()[1]));
            }
        });
        Peaks peaks = new Peaks(
                Peak.of(commit.get().ranks(), inCommit), Peak.of(load.get().ranks(), inLoad));
        System.out.println(ranks + " ranks, " + ranks * tilesPerRank + " pieces: " + peaks);
        return peaks;
    }

    private static List<Tile> strip(long[] shape, long row) {
        return LongStream.range(0, shape[1] / EDGE)
                .mapToObj(column -> new Tile(Block.of(shape, new long[] {row, column * EDGE}, new long[] {
                    Math.min(EDGE, shape[0] - row), EDGE
                })))
                .toList();
    }

    private static void countAllocation(AtomicLong most, Runnable call) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        call.run();
        most.accumulateAndGet(THREADS.getCurrentThreadAllocatedBytes() - before, Math::max);
    }

    @Test
    void theBusiestRankFollowsItsOwnPiecesAndNotThoseOfAll() {
        measure(2, 16);
        Peaks fewRanks = measure(128, 32);
        Peaks few = measure(1024, 32);
        Peaks many = measure(1024, 96);
        int added = 1024 * 64;
        for (Function<Peaks, Peak> call : List.<Function<Peaks, Peak>>of(Peaks::commit, Peaks::load)) {
            // The shortest description of a piece takes over 20 bytes in a message, and over 100 as objects.
            assertThat(call.apply(many).received() - call.apply(few).received()).isLessThan(2L * added);
            assertThat(call.apply(many).allocated() - call.apply(few).allocated())
                    .isLessThan(25L * added);
            // A message between every pair would be 1,023 from each rank in one step alone.
            assertThat(call.apply(many).messages()).isLessThan(512);
            assertThat(call.apply(many).messagesOfRankZero()).isLessThan(512);
            assertGrowsLittleWithTheRanks(call.apply(fewRanks), call.apply(few), 1024 - 128);
        }
    }

    /** With eight times the ranks, messages follow the logarithm, and only a report and a shard are kept for each rank. */
    private static void assertGrowsLittleWithTheRanks(Peak few, Peak many, long addedRanks) {
        assertThat(many.messages()).isLessThan(3 * few.messages());
        assertThat(many.messagesOfRankZero()).isLessThan(3 * few.messagesOfRankZero());
        assertThat(many.received() - few.received()).isLessThan(1_000 * addedRanks);
        assertThat(many.allocated() - few.allocated()).isLessThan(12_000 * addedRanks);
    }

    /** The tiles are dealt at random, so that each is a box of its own in the view. */
    private Peak measureParts(Parts parts, int ranks, int tilesPerRank) {
        long[] shape = {(long) EDGE * ranks, (long) EDGE * tilesPerRank};
        List<Block> blocks = Boxes.grid(shape, new long[] {EDGE, EDGE});
        Collections.shuffle(blocks, new Random(ranks));
        AtomicReference<CommitReport> commit = new AtomicReference<>();
        AtomicLong allocated = new AtomicLong();
        SessionFactory cairn = Cairn.builder()
                .directory(directory.resolve(ranks + "x" + tilesPerRank))
                .timeout(Duration.ofMinutes(4))
                .parts(parts)
                .alignment(4096)
                .onCommit((rank, report) -> commit.set(report))
                .build();
        Ranks.threads(ranks, world -> {
            try (Session session = cairn.openSession(world)) {
                blocks.subList(world.rank() * tilesPerRank, (world.rank() + 1) * tilesPerRank)
                        .forEach(block -> session.persist(new Tile(block)));
                session.begin();
                countAllocation(allocated, session::commit);
            }
        });
        Peak peak = Peak.of(commit.get().ranks(), allocated);
        System.out.println(ranks + " ranks, " + blocks.size() + " pieces, parts " + parts + ": " + peak);
        return peak;
    }

    @ParameterizedTest
    @ValueSource(strings = {"per-rank", "8", "per-host"})
    @Tag("slow")
    void noRankFollowsThePiecesOfAllToMakeTheViewOfParts(String parts) {
        measureParts(Parts.of(parts), 2, 16);
        Peak few = measureParts(Parts.of(parts), 1024, 32);
        Peak many = measureParts(Parts.of(parts), 1024, 96);
        int added = 1024 * 64;

        // A piece takes 28 bytes in the chunk table, and 32 in the view.
        assertThat(many.received() - few.received()).isLessThan(8L * added);
        assertThat(many.allocated() - few.allocated()).isLessThan(25L * added);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, false", "2, 5, false", "3, 4, false", "4, 3, true", "5, 7, true"})
    void aLoadReadsTheFileOnceWhateverTheDecomposition(int writers, int readers, boolean everyRankWantsAll)
            throws IOException {
        long[] shape = {101, 96, 67};
        Random random = new Random(writers);
        List<List<Block>> written = Boxes.deal(Boxes.partition(shape, 60, random), writers, random);
        List<List<Block>> read = everyRankWantsAll
                ? Collections.nCopies(readers, List.of(Block.split(shape, 1, 0)))
                : Boxes.deal(Boxes.partition(shape, 200, random), readers, random);
        AtomicLong bytesRead = new AtomicLong();
        SessionFactory cairn = Cairn.builder()
                .directory(directory)
                .timeout(Duration.ofMinutes(1))
                // The gaps that a larger alignment leaves are never read.
                .alignment(4096)
                .onRestart((rank, report) ->
                        bytesRead.addAndGet(report.ranks().get(rank).bytesRead()))
                .build();
        Ranks.threads(writers, world -> {
            try (Session session = cairn.openSession(world)) {
                written.get(world.rank()).forEach(block -> session.persist(new Tile(block)));
                // The first call probes the directory, which is not what is counted here.
                session.load();
                session.begin();
                RankReport own = session.commit().ranks().get(world.rank());
                // Chunks go out a mebibyte at a time, and the metadata in a few writes more.
                assertThat(own.ioCalls()).isLessThan(2 * own.bytesWritten() / (1 << 20) + 25);
            }
        });
        Ranks.threads(readers, world -> {
            try (Session session = cairn.openSession(world)) {
                read.get(world.rank()).forEach(block -> session.persist(new Tile(block)));
                session.load();
            }
        });
        assertThat((double) bytesRead.get()
                        / Files.size(cairn.checkpoints().get(0).path()))
                .isBetween(0.98, 1.01);
    }
}
