package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Communicator;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Session;
import dev.cairn.api.StorageException;
import dev.cairn.mpi.RankTask;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sessions that move cells at the same time, over TCP, where a message takes several calls to arrive. */
class SideBySideTest {
    private static final int ROWS = 400_000;

    /** The ranks own alternate rows, so that half of the cells travel. */
    @Checkpointed("mesh")
    static final class Mesh {
        @Decomposition
        final IndexMap rows;

        @FieldArray
        final long[] values = new long[ROWS];

        Mesh(Communicator ranks) {
            rows = IndexMap.of(
                    2L * ROWS,
                    LongStream.range(0, ROWS).map(row -> 2 * row + ranks.rank()).toArray());
        }

        long[] valuesOf(int seed) {
            long[] expected = new long[ROWS];
            Arrays.setAll(expected, row -> 100 * rows.index(row) + seed);
            return expected;
        }

        void commit(Session session, int seed, Runnable how) {
            System.arraycopy(valuesOf(seed), 0, values, 0, ROWS);
            session.begin();
            how.run();
        }

        void load(Session session, int seed) {
            Arrays.fill(values, -1);
            session.load();
            assertThat(Arrays.mismatch(values, valuesOf(seed))).isEqualTo(-1);
        }
    }

    public record Sessions(String[] args) implements RankTask {
        @Override
        public void run(Communicator world) {
            Communicator reversed = world.split(0, -world.rank());
            AtomicBoolean full = new AtomicBoolean();
            Trap disk = Trap.before(
                    operation -> operation.is(1, Kind.WRITE) && full.getAndSet(false), Trap.failing("Disk full"));
            try (Session lasting = Runs.in(Path.of(args[0], "lasting")).build().openSession(world)) {
                Mesh kept = new Mesh(world);
                lasting.persist(kept);
                for (int turn = 0; turn < 4; turn++) {
                    CompletableFuture<?>[] behind = new CompletableFuture<?>[1];
                    kept.commit(lasting, turn, () -> behind[0] = lasting.commitAsync());
                    Communicator ranks = turn % 2 == 0 ? world : reversed;
                    try (Session brief = Runs.in(Path.of(args[0], "brief" + turn))
                            .layer(disk)
                            .build()
                            .openSession(ranks)) {
                        Mesh other = new Mesh(ranks);
                        brief.persist(other);
                        full.set(true);
                        assertThatThrownBy(() -> other.commit(brief, 98, brief::commit))
                                .isInstanceOf(StorageException.class);
                        other.commit(brief, 99, brief::commit);
                        other.commit(brief, 50, brief::commitAsync);
                        behind[0].join();
                        kept.load(lasting, turn);
                        other.load(brief, 50);
                    }
                }
            }
        }
    }

    @Test
    void noSessionGetsTheCellsOfAnotherOrOfAFailedCall(@TempDir Path directory) {
        Job.of(Engine.MPI, 2, Sessions.class)
                .environment("OMPI_MCA_btl", "self,tcp")
                .environment("OMPI_MCA_btl_tcp_if_include", "lo")
                .arguments(directory)
                .run()
                .successfulOutput();
    }
}
