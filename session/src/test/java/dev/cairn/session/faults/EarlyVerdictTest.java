package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.Communicator;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.RankTask;
import dev.cairn.mpi.Ranks;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.mpi.internal.engine.ThreadTransport;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One rank fails while another is stuck until all the rest have thrown, which they do long before the timeout. */
class EarlyVerdictTest {
    private static final int RANKS = 4;

    @TempDir
    Path directory;

    /** The cases spend their time waiting, so they run side by side. */
    @Test
    void theHealthyRanksDoNotWaitForAStuckOne() {
        Stream.<Runnable>of(
                        () -> commit("cells", 1, 2, Kind.OPEN_TO_WRITE, Mode.PLAIN),
                        () -> commit("root", 1, 0, Kind.OPEN_TO_WRITE, Mode.PLAIN),
                        () -> commit("root-fails", 0, 3, Kind.OPEN_TO_WRITE, Mode.PLAIN),
                        () -> commit("undo", 2, 0, Kind.DELETE, Mode.PLAIN),
                        () -> commit("background", 3, 0, Kind.OPEN_TO_WRITE, Mode.ASYNC),
                        this::open,
                        this::neverBack)
                .map(each -> CompletableFuture.runAsync(each, task -> new Thread(task).start()))
                .toList()
                .forEach(each -> assertThat(each).succeedsWithin(Duration.ofMinutes(2)));
    }

    private static void await(CountDownLatch latch) {
        try {
            assertThat(latch.await(30, TimeUnit.SECONDS)).isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private void commit(String name, int failing, int stuck, Kind stuckAt, Mode mode) {
        Path run = directory.resolve(name);
        CountDownLatch healthy = new CountDownLatch(RANKS - 1);
        // Only the failure brings rank 0 to delete the file.
        CountDownLatch standing = new CountDownLatch(stuckAt == Kind.DELETE ? 0 : 1);
        AtomicBoolean armed = new AtomicBoolean();
        List<String> warnings = new CopyOnWriteArrayList<>();
        SessionFactory cairn = Runs.in(run)
                .onWarning((rank, message) -> warnings.add(message))
                .layer(Trap.before(operation -> armed.get() && operation.is(stuck, stuckAt), () -> {
                    standing.countDown();
                    await(healthy);
                }))
                .layer(Trap.before(
                        Trap.first(operation -> armed.get() && operation.is(failing, Kind.OPEN_TO_WRITE)), () -> {
                            await(standing);
                            throw new IOException(Fault.REASON);
                        }))
                .build();
        List<Throwable> thrown = new CopyOnWriteArrayList<>();
        Runs.on(RANKS, cairn, (world, session, field) -> {
            field.commit(session, 1);
            world.barrier();
            armed.set(true);
            thrown.add(catchThrowable(() -> field.commit(session, 2, mode)));
            healthy.countDown();
            world.barrier();
            assertThat(Runs.files(run)).isEqualTo(Runs.names(1));
            world.barrier();
            field.commit(session, 3, mode);
        });
        assertThat(Runs.same(thrown))
                .isInstanceOf(StorageException.class)
                .hasMessageContainingAll(RankNames.here(failing) + " reports", Fault.REASON)
                .hasMessageNotContaining("also failed");
        assertThat(warnings)
                .anySatisfy(each -> assertThat(each).contains(Fault.REASON, "without waiting", RankNames.here(stuck)));
        assertThat(Runs.restart(cairn)).isEqualTo(3);
    }

    private void open() {
        CountDownLatch healthy = new CountDownLatch(RANKS - 1);
        SessionFactory cairn = Runs.in(directory.resolve("open"))
                .layer((below, rank) -> {
                    if (rank == 0) {
                        await(healthy);
                    } else if (rank == 1) {
                        throw new IllegalStateException("no scratch disk");
                    }
                    return below;
                })
                .build();
        Ranks.threads(RANKS, world -> {
            assertThatThrownBy(() -> cairn.openSession(world))
                    .isInstanceOf(world.rank() == 1 ? IllegalStateException.class : TransactionException.class)
                    .hasMessageContaining("no scratch disk");
            healthy.countDown();
        });
    }

    /** A rank that catches the error and returns must not wait for ever for the stuck one. */
    private void neverBack() {
        Endpoint endpoint = new Endpoint(ThreadTransport.create(2).get(0));
        Channel.open(endpoint.world(), Duration.ofMillis(100), warning -> {}).noteOverdue(Channel.only(1));
        assertThat(endpoint.leave(null)).isFalse();
    }

    @Test
    void aBreakReachesAllRanksWithoutRankZero() {
        int ranks = 12;
        CountDownLatch healthy = new CountDownLatch(ranks - 1);
        Ranks.threads(ranks, world -> {
            Channel channel = Channel.open(world, Duration.ofMinutes(1), warning -> {});
            if (world.rank() == 0) {
                await(healthy);
            } else if (world.rank() == 5) {
                channel.refuse("a stray message");
            }
            assertThatThrownBy(() -> channel.receive(0, 0))
                    .hasMessageContaining(RankNames.here(5) + " received a stray message");
            healthy.countDown();
        });
    }

    /** Rank 2 stands still in mid-exchange. The others close after the error, with cells under way to it and from it. */
    public static final class LateInTheExchange implements RankTask {
        private static final int ROWS = 3_000_000;

        @Override
        public void run(Communicator world) throws IOException {
            Path folder = Path.of(System.getProperty("folder"));
            Path standing = folder.resolve("standing");
            Path thrown = folder.resolve("thrown");
            SessionFactory cairn = Runs.in(folder.resolve("run"))
                    .layer(Trap.before(Trap.first(operation -> operation.is(2, Kind.WRITE)), () -> {
                        Files.createFile(standing);
                        awaitFile(thrown);
                    }))
                    .layer(Trap.before(operation -> operation.is(1, Kind.WRITE), () -> {
                        awaitFile(standing);
                        throw new IOException(Fault.REASON);
                    }))
                    .build();
            long[] rows = LongStream.range(0, ROWS)
                    .filter(row -> row % 3 == world.rank())
                    .toArray();
            try (Session session = cairn.openSession(world)) {
                session.begin();
                session.write("cells", IndexMap.of(ROWS, rows), new double[rows.length]);
                assertThatThrownBy(session::commit)
                        .hasMessageContaining(Fault.REASON)
                        .hasMessageNotContaining("also");
            }
            if (world.rank() == 0) {
                Files.createFile(thrown);
            }
        }

        private static void awaitFile(Path file) {
            for (int waited = 0; !Files.exists(file); waited++) {
                assertThat(waited).isLessThan(3000);
                LockSupport.parkNanos(10_000_000);
            }
        }
    }

    @Test
    void mpiEndsCleanlyAfterAnEarlyVerdict() {
        assertThat(Job.of(Engine.MPI, 3, LateInTheExchange.class)
                        .jvmOptions("-Dfolder=" + directory)
                        .run()
                        .successfulOutput())
                .contains("without waiting for");
        assertThat(Runs.files(directory.resolve("run"))).isEmpty();
    }
}
