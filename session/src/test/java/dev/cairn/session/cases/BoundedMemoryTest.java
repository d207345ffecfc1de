package dev.cairn.session.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.mpi.RankTask;
import dev.cairn.session.Boxes;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large states in child JVMs whose heap and direct memory are capped. */
@Tag("slow")
class BoundedMemoryTest {
    /** The larger rank's share of the 3 GiB. */
    private static final int STATE_MIB = 2103;

    private static final long[] CUBE = {512, 512, 512};

    @TempDir
    Path directory;

    @Test
    void threeGibibytesCommitAndLoadWith64MebibytesToSpareOnEachRank() {
        String output = Job.of(Engine.MPI, 2, Large.class)
                .arguments(directory)
                .fullSpeed()
                .jvmOptions(
                        "-XX:+UseSerialGC",
                        "-Xmn6m",
                        "-Xms" + (STATE_MIB + 24) + "m",
                        "-Xmx" + (STATE_MIB + 24) + "m",
                        "-XX:MaxDirectMemorySize=40m")
                .deadline(Duration.ofMinutes(4))
                .run()
                .successfulOutput();

        assertThat(output).contains("commit: cells travelled", "rank 0 has 0 wrong cells", "rank 1 has 0 wrong cells");
        assertThat(Judges.h5py("""
                        import sys, h5py, numpy
                        cells = h5py.File(sys.argv[1])["large/cells"]
                        plane = numpy.arange(512 * 1024).reshape(512, 1024)
                        print(cells.nbytes, all((cells[i] == plane + i * plane.size).all() for i in (0, 511, 512, 767)))
                        """, directory.resolve("checkpoint-000001.h5")))
                .isEqualToIgnoringNewLines((3L << 30) + " True");
    }

    @ParameterizedTest(name = "pieces align with chunks: {0}")
    @ValueSource(booleans = {true, false})
    void oneGibibyteGoesThroughOneScratchBuffer(boolean aligned) throws IOException {
        String output = Job.of(Engine.THREADS, 2, Lazy.class)
                .arguments(directory, aligned)
                .fullSpeed()
                .jvmOptions("-XX:+UseSerialGC", "-Xmx128m", "-XX:MaxDirectMemorySize=128m")
                .run()
                .successfulOutput();

        assertThat(output).contains(aligned ? "commit: no cell travelled" : "commit: cells travelled");
        assertThat(directory.toFile().list()).containsExactly("checkpoint-000001.h5");
        assertThat(Judges.h5py("""
                        import sys, h5py, numpy
                        cells = h5py.File(sys.argv[1])["lazy"]
                        step = cells.chunks[0]
                        def holds(slab, first):
                            return numpy.array_equal(slab.ravel(), numpy.arange(first, first + slab.size, dtype="f8"))
                        print(cells.nbytes, all(holds(cells[i:i + step], i * 512 * 512) for i in range(0, 512, step)))
                        """, directory.resolve("checkpoint-000001.h5")))
                .isEqualToIgnoringNewLines((1L << 30) + " True");
    }

    private static void commit(Session session, Communicator world) {
        CommitReport report = session.commit();
        if (world.rank() == 0) {
            boolean travelled = report.ranks().stream().anyMatch(rank -> rank.cellBytesSent() > 0);
            System.out.println(report + (travelled ? "\ncommit: cells travelled" : "\ncommit: no cell travelled"));
        }
    }

    /** Writes and reads with cuts across different axes, so that cells have to travel. */
    public static final class Large implements RankTask {
        private static final long[] SHAPE = {768, 512, 1024};

        /** The ballast leaves the smaller rank no more free heap than the larger. */
        @Checkpointed("large")
        record Share(@Decomposition Block block, @FieldArray double[] cells, long[] ballast) {
            static Share of(int axis, long cut, boolean below) {
                long[] offset = new long[3];
                long[] size = SHAPE.clone();
                offset[axis] = below ? 0 : cut;
                size[axis] = below ? cut : SHAPE[axis] - cut;
                Block block = Block.of(SHAPE, offset, size);
                return new Share(
                        block, new double[block.arrayLength()], new long[(STATE_MIB << 17) - block.arrayLength()]);
            }
        }

        private final SessionFactory cairn;

        public Large(String[] arguments) {
            cairn = Scenarios.cairn(Path.of(arguments[0]));
        }

        @Override
        public void run(Communicator world) {
            write(world);
            Share share = Share.of(1, 350, world.rank() == 1);
            try (Session session = cairn.openSession(world)) {
                session.persist(share);
                session.load().orElseThrow();
            }
            long[] wrong = {0};
            Boxes.forEachCell(share.block(), (local, global) -> wrong[0] += share.cells()[local] == global ? 0 : 1);
            System.out.println("rank " + world.rank() + " has " + wrong[0] + " wrong cells");
        }

        private void write(Communicator world) {
            Share share = Share.of(2, 323, world.rank() == 1);
            Boxes.forEachCell(share.block(), (local, global) -> share.cells()[local] = (double) global);
            try (Session session = cairn.openSession(world)) {
                session.persist(share);
                session.begin();
                commit(session, world);
            }
        }
    }

    /** Two ranks, which share the caps of one JVM, take turns in a grid of boxes of up to 8 MiB. */
    public static final class Lazy implements RankTask {
        private final SessionFactory cairn;
        private final long[] box;

        public Lazy(String[] arguments) {
            cairn = Scenarios.cairn(Path.of(arguments[0]));
            box = Boolean.parseBoolean(arguments[1]) ? new long[] {64, 128, 128} : new long[] {97, 101, 103};
        }

        @Override
        public void run(Communicator world) {
            double[] scratch = new double[1 << 20];
            List<Block> blocks = Boxes.grid(CUBE, box);
            try (Session session = cairn.openSession(world)) {
                session.begin();
                for (int number = world.rank(); number < blocks.size(); number += world.size()) {
                    Block block = blocks.get(number);
                    session.writeLazily("lazy", block, double[].class, () -> {
                        Boxes.forEachCell(block, (local, global) -> scratch[local] = (double) global);
                        return scratch;
                    });
                }
                commit(session, world);
            }
        }
    }
}
