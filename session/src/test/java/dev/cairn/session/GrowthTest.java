package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.IndexMap;
import dev.cairn.api.OwnedRegion;
import dev.cairn.api.Session;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.Judges;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What must not grow faster than the data: files, the memory of a reader, and the time that a rank is silent. */
class GrowthTest extends OnThreads {
    @Checkpointed("ids")
    static final class Ids {
        @Decomposition
        final IndexMap map;

        @FieldArray(sparse = true)
        final double[] value;

        Ids(long[] indices, double offset) {
            map = IndexMap.of(1L << 40, indices);
            value = LongStream.of(indices).mapToDouble(index -> offset * index).toArray();
        }
    }

    @Checkpointed("tiles")
    static final class Tile {
        @Decomposition
        final Block block;

        @FieldArray(sparse = true)
        final double[] value;

        Tile(long row, long column, long rows, long columns) {
            block = Block.of(new long[] {1 << 20, 1 << 20}, new long[] {row, column}, new long[] {rows, columns});
            value = new double[block.arrayLength()];
        }
    }

    @ParameterizedTest
    @CsvSource({"5000, 1, 1", "5000, 1, 3", "2000, 20, 2", "30, 3000, 2"})
    void theFileOfASparseListOfRowsFollowsItsData(int runs, int length, int ranks) {
        long[] all = new Random(1)
                .longs(runs, 0, 1L << 28)
                .distinct()
                .flatMap(start -> LongStream.range(0, length).map(row -> start * 4093 + row))
                .toArray();
        IntFunction<long[]> share = rank -> IntStream.range(0, all.length)
                .filter(row -> row % ranks == rank)
                .mapToLong(row -> all[row])
                .toArray();

        long bytes = save(ranks, rank -> List.of(new Ids(share.apply(rank), 1)))
                .checkpoint()
                .size();

        assertThat(bytes).isLessThan(400_000 + 120L * runs + 32L * all.length);
        assertThat(restore(new Ids(all, 0)).value).isEqualTo(new Ids(all, 1).value);
        Judges.h5py("""
                import sys, h5py
                assert h5py.File(sys.argv[1])["ids/value"][int(sys.argv[2])] == int(sys.argv[2])
                """, newest(), all[all.length / 2]);
    }

    @Test
    void rowsThatAreDenseOnlyOverAllRanksKeepLongChunks() {
        save(
                4,
                rank -> List.of(new Ids(
                        LongStream.range(0, 100_000)
                                .map(row -> (1L << 30) + 4 * row + rank)
                                .toArray(),
                        1)));

        try (CheckpointReader reader = Cairn.open(newest())) {
            assertThat(reader.chunkShape("ids/value")[0]).isGreaterThanOrEqualTo(1024);
        }
    }

    @ParameterizedTest
    @CsvSource({"8, 8, 8, 1.5", "7, 7, 13, 4.5", "1, 300, 307, 4"})
    void theFileOfScatteredTilesFollowsItsData(int rows, int columns, int spacing, double most) {
        int places = (1 << 20) / spacing - 1;
        List<Tile> tiles = new Random(1)
                .longs(17_000, 0, (long) places * places)
                .distinct()
                .mapToObj(at -> new Tile(at / places * spacing, at % places * spacing, rows, columns))
                .toList();

        long bytes = save(1, rank -> tiles).checkpoint().size();

        assertThat(bytes / (8.0 * rows * columns * tiles.size())).isLessThan(most);
    }

    /** Counts the owners of a file, through an iterator. */
    public static final class CountOwners {
        public static void main(String[] args) {
            try (CheckpointReader reader = Cairn.open(Path.of(args[0]))) {
                long count = 0;
                for (Iterator<OwnedRegion> owners = reader.owners().iterator(); owners.hasNext(); owners.next()) {
                    count++;
                }
                System.out.println(count + " owners");
            }
        }
    }

    @Test
    void theOwnersOfOneWriterAreReadInASmallHeap() {
        on(1, (session, rank) -> {
            session.begin();
            for (int cell = 0; cell < 150_000; cell++) {
                session.write("/x", span(150_000, cell, cell + 1), new double[1]);
            }
            session.commit();
        });

        assertThat(Job.of(Engine.THREADS, 1, CountOwners.class)
                        .jvmOptions("-Xmx24m")
                        .arguments(newest())
                        .run()
                        .successfulOutput())
                .contains("150000 owners");
    }

    @Checkpointed("slow")
    static final class Slow {
        @Decomposition
        Block block;

        @FieldArray
        double[] cell = {7};

        @PreCommit
        @PostLoad
        void work() {
            LockSupport.parkNanos(20_000_000);
        }
    }

    @Test
    void aRankThatGoesFromPieceToPieceIsNotSilent() {
        cairn = builder().timeout(Duration.ofSeconds(1)).build();
        IntFunction<List<Slow>> pieces = rank -> IntStream.range(0, rank * 90)
                .mapToObj(number -> {
                    Slow slow = new Slow();
                    slow.block = span(90, number, number + 1);
                    return slow;
                })
                .toList();

        save(2, pieces::apply);

        assertThat(create(2, Slow.class).get(1)).hasSize(90);
    }

    /** Commits and loads once. */
    public static final class FirstUse {
        public static void main(String[] args) {
            try (Session session =
                    Cairn.builder().directory(Path.of(args[0])).build().openSession()) {
                commit(session, new Tile(0, 0, 4, 4));
                session.reload();
            }
        }
    }

    @Test
    void aColdJvmGeneratesNoClassForCairnsLambdas() {
        String loaded = Job.of(Engine.THREADS, 1, FirstUse.class)
                .jvmOptions("-verbose:class")
                .arguments(directory)
                .run()
                .successfulOutput();

        assertThat(loaded.lines().filter(line -> line.contains("$$Lambda") && !line.contains(".OnThreads")))
                .anyMatch(line -> line.contains("dev.cairn.session.RankSession$$Lambda"))
                .noneMatch(line -> line.matches(".*\\] dev\\.cairn\\.\\S*/0x.*"));
    }
}
