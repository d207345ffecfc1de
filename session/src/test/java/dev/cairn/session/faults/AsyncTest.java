package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.CairnException;
import dev.cairn.api.CallbackException;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitListener;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Communicator;
import dev.cairn.api.Due;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.RankTask;
import dev.cairn.mpi.Ranks;
import dev.cairn.mpi.internal.engine.NativeMpi;
import dev.cairn.session.Cairn;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Commits in the background: what they store, and how their failures come to light. */
@Tag("slow")
class AsyncTest {
    private static final int RANKS = 3;

    @TempDir
    Path directory;

    private final List<String> warnings = new CopyOnWriteArrayList<>();

    /** Holds operations back until it is opened. */
    private static final class Hold {
        private final CountDownLatch open = new CountDownLatch(1);
        private final CountDownLatch reached = new CountDownLatch(1);

        Trap at(Predicate<Operation> which) {
            return Trap.before(which, () -> {
                reached.countDown();
                await(open);
            });
        }

        static void await(CountDownLatch latch) throws InterruptedIOException {
            try {
                assertThat(latch.await(1, TimeUnit.MINUTES)).isTrue();
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }
    }

    private Cairn.Builder builder() {
        return Runs.in(directory).onWarning((rank, message) -> warnings.add(message));
    }

    private static Trap failingWhile(AtomicBoolean broken) {
        return Trap.before(operation -> broken.get() && operation.is(1, Kind.SYNC), Trap.failing(Fault.REASON));
    }

    private static CompletableFuture<CommitReport> start(Session session, Field field, long step) {
        session.begin();
        field.moveTo(step);
        return session.commitAsync();
    }

    /** The application goes on while the commit cannot even create its file; then a commit fails unwatched. */
    public static final class GoingOn implements RankTask {
        private final Path directory;

        public GoingOn(String[] args) {
            directory = Path.of(args[0]);
        }

        @Override
        public void run(Communicator world) {
            Hold hold = new Hold();
            AtomicBoolean broken = new AtomicBoolean();
            SessionFactory cairn = Runs.in(directory)
                    .layer(hold.at(operation -> operation.kind() == Kind.CREATE))
                    .layer(failingWhile(broken))
                    .build();
            Session session = cairn.openSession(world);
            Field field = Field.in(session, world);
            int[] scratch = new int[1];
            session.begin();
            field.moveTo(1);
            for (int piece = 0; piece < 2; piece++) {
                int value = 2 * world.rank() + piece;
                session.writeLazily("lazy", Rows.of(1), int[].class, () -> {
                    scratch[0] = value;
                    return scratch;
                });
            }
            CompletableFuture<CommitReport> report = session.commitAsync();
            field.moveTo(99);
            scratch[0] = -1;
            session.begin();
            session.rollback();
            assertThat(session.checkpointDue()).isEqualTo(Due.NO);
            talk(world);
            assertThat(report).isNotDone();
            world.barrier();
            hold.open.countDown();
            talk(world);
            Path file = report.join().checkpoint().path();
            assertThat(Field.stepIn(Cairn.open(file))).isEqualTo(1);
            try (CheckpointReader reader = Cairn.open(file)) {
                int[] lazy = new int[2 * RANKS];
                reader.read("lazy", Rows.of(lazy.length), lazy);
                assertThat(lazy).containsExactly(0, 1, 2, 3, 4, 5);
            }

            broken.set(true);
            start(session, field, 2);
            assertThatThrownBy(() -> field.commit(session, 3))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContainingAll("commitAsync()", "rank 1", Fault.REASON);
            start(session, field, 4);
            assertThatThrownBy(session::close).hasMessageContainingAll("commitAsync()", "rank 1", Fault.REASON);
            System.out.println("rank " + world.rank() + " went on");
        }

        private static void talk(Communicator world) {
            for (int round = 0; round < 30; round++) {
                world.send((world.rank() + 1) % RANKS, 7, new long[] {round});
                assertThat(world.receiveLongs((world.rank() + RANKS - 1) % RANKS, 7))
                        .containsExactly(round);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void laterChangesNeverReachTheFileAndNoFailureIsSilent(Engine engine) {
        assertThat(Job.of(engine, RANKS, GoingOn.class)
                        .arguments(directory)
                        .run()
                        .successfulOutput())
                .contains("rank 0 went on", "rank 1 went on", "rank 2 went on");
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1));
    }

    /** Returns with a commit in flight and its session open. */
    public static final class Forgetful implements RankTask {
        private final String[] args;

        public Forgetful(String[] args) {
            this.args = args;
        }

        @Override
        public void run(Communicator world) {
            Session session = Runs.in(Path.of(args[0]))
                    .layer(failingWhile(new AtomicBoolean(Boolean.parseBoolean(args[1]))))
                    .build()
                    .openSession(world);
            start(session, Field.in(session, world), 1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTaskThatForgetsToCloseStillWaitsAndStillFails(Engine engine) {
        JobResult failed =
                Job.of(engine, 2, Forgetful.class).arguments(directory, true).run();
        assertThat(failed.exitCode()).isNotZero();
        assertThat(failed.output()).contains(Fault.REASON);
        Job.of(engine, 2, Forgetful.class).arguments(directory, false).run().successfulOutput();
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1));
    }

    @Test
    void theOldCheckpointStaysUntilTheNewOneIsDurable() {
        Runs.advance(builder().build(), 1);
        Hold hold = new Hold();
        SessionFactory cairn = builder()
                .keepLast(1)
                .layer(hold.at(operation -> operation.kind() == Kind.SYNC_DIRECTORY
                        && operation.path().equals(directory)))
                .build();
        Runs.on(RANKS, cairn, (world, session, field) -> {
            field.load(session);
            CompletableFuture<CommitReport> report = start(session, field, 2);
            Hold.await(hold.reached);
            assertThat(Runs.files(directory)).isEqualTo(Runs.names(1, 2));
            assertThat(report).isNotDone();
            world.barrier();
            hold.open.countDown();
        });
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(2));
    }

    @Test
    void eachCallWaitsForTheCommitBeforeIt() {
        SessionFactory cairn = builder().keepLast(2).build();
        Runs.on(RANKS, cairn, (world, session, field) -> {
            List<CompletableFuture<CommitReport>> reports = new ArrayList<>();
            for (int step = 1; step <= 20; step++) {
                reports.add(start(session, field, step));
                assertThat(reports.subList(0, step - 1)).allMatch(CompletableFuture::isDone);
            }
            field.moveTo(99);
            assertThat(field.load(session)).isEqualTo(20);
            assertThat(reports.get(19).join().checkpoint().parent()).hasValue(19);
            assertThat(field.commit(session, 21).checkpoint().sequence()).isEqualTo(21);
        });
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(20, 21));
        assertThat(warnings).isEmpty();
    }

    enum Look {
        JOIN(true, future -> catchThrowable(future::join)),
        GET(true, future -> catchThrowable(future::get)),
        HANDLER(true, future -> future.exceptionally(thrown -> null)),
        LATE_HANDLER(true, future -> future.handleAsync((report, thrown) -> null, task -> {})),
        HANDLER_DOWNSTREAM(
                true, future -> future.thenApply(CommitReport::checkpoint).whenComplete((done, thrown) -> {})),
        SUCCESS_ONLY(false, future -> future.thenAccept(report -> {})),
        TIMEOUT(false, future -> future.orTimeout(1, TimeUnit.HOURS)),
        CANCEL(false, future -> future.cancel(true));

        final boolean sees;
        final Consumer<CompletableFuture<CommitReport>> action;

        Look(boolean sees, Consumer<CompletableFuture<CommitReport>> action) {
            this.sees = sees;
            this.action = action;
        }
    }

    @ParameterizedTest
    @EnumSource
    void theNextCallThrowsOnAllRanksUnlessOneHasSeenTheFailure(Look look) {
        AtomicBoolean broken = new AtomicBoolean(true);
        List<String> heard = new CopyOnWriteArrayList<>();
        CommitListener listener = new CommitListener() {
            @Override
            public void committed(int rank, CommitReport report) {}

            @Override
            public void commitFailed(int rank, CairnException failure) {
                heard.add(failure.getMessage());
            }
        };
        Runs.on(RANKS, builder().layer(failingWhile(broken)).onCommit(listener).build(), (world, session, field) -> {
            CompletableFuture<CommitReport> report = start(session, field, 1);
            if (world.rank() == 2) {
                look.action.accept(report);
            }
            assertThat(
                            catchThrowable(look.sees ? session::load : () -> field.commit(session, 99))
                                    instanceof StorageException)
                    .isEqualTo(!look.sees);
            broken.set(false);
            assertThat(field.commit(session, 2).checkpoint().sequence()).isEqualTo(1);
        });
        assertThat(heard).hasSize(RANKS).allMatch(message -> message.contains(Fault.REASON));
        assertThat(warnings).singleElement().asString().contains(Fault.REASON);
    }

    @Test
    void oneRankOverBudgetMakesAllCommitAtOnceAndSaySoOnce() {
        AtomicInteger supplied = new AtomicInteger();
        // Rank 0 has 26 KB and rank 2 has 45 KB.
        SessionFactory cairn = builder().asyncBudget(40_000).build();
        Runs.on(RANKS, cairn, (world, session, field) -> {
            for (int step = 1; step <= 2; step++) {
                session.begin();
                field.moveTo(step);
                session.writeLazily("lazy", Rows.of(1), int[].class, () -> new int[] {supplied.incrementAndGet()});
                assertThat(session.commitAsync()).isCompleted();
            }
        });
        assertThat(supplied).hasValue(2 * RANKS);
        assertThat(warnings).singleElement().asString().contains("synchronously", "rank 2", "asyncBudget");
        assertThat(Runs.restart(cairn)).isEqualTo(2);
    }

    /** Commits 80 MB several times, from an array that it then overwrites. */
    public static final class Large implements RankTask {
        private final Path directory;

        public Large(String[] args) {
            directory = Path.of(args[0]);
        }

        @Override
        public void run(Communicator world) {
            long[] cells = new long[10_000_001];
            try (Session session =
                    Runs.in(directory).keepLast(1).asyncBudget(1L << 30).build().openSession(world)) {
                for (int step = 0; step < 4; step++) {
                    long base = step;
                    Arrays.setAll(cells, cell -> base + cell);
                    session.begin();
                    session.writeLazily("odd", Rows.of(3), byte[].class, () -> new byte[3]);
                    session.writeLazily("cells", Rows.of(cells.length), long[].class, () -> cells);
                    CompletableFuture<CommitReport> report = session.commitAsync();
                    Arrays.fill(cells, -1);
                    try (CheckpointReader reader =
                            Cairn.open(report.join().checkpoint().path())) {
                        reader.read("cells", Rows.of(cells.length), cells);
                    }
                    assertThat(IntStream.range(0, cells.length).allMatch(cell -> cells[cell] == base + cell))
                            .isTrue();
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"150m, false", "80m, true", "40m, true"})
    void theCopyIsReusedAndAJvmWithNoRoomForItCommitsAtOnce(String directMemory, boolean synchronous) {
        String output = Job.of(Engine.THREADS, 1, Large.class)
                .arguments(directory)
                .jvmOptions("-XX:MaxDirectMemorySize=" + directMemory, synchronous ? "-ea" : "-XX:+DisableExplicitGC")
                .run()
                .successfulOutput();
        assertThat(output.contains("MaxDirectMemorySize")).as(output).isEqualTo(synchronous);
    }

    /** Starts MPI itself, with no support for threads. */
    public static final class SingleThreaded {
        public static void main(String[] args) {
            NativeMpi.load();
            com.sun.jna.NativeLibrary process = com.sun.jna.NativeLibrary.getProcess();
            assertThat(process.getFunction("MPI_Init").invokeInt(new Object[] {0L, 0L}))
                    .isZero();
            Ranks.mpi(world -> {
                try (Session session = Runs.in(Path.of(args[0])).build().openSession(world)) {
                    Field field = Field.in(session, world);
                    assertThat(start(session, field, 1)).isCompleted();
                    assertThat(start(session, field, 2)).isCompleted();
                }
            });
            assertThat(process.getFunction("MPI_Finalize").invokeInt(new Object[0]))
                    .isZero();
        }
    }

    @Test
    void whereMpiIsNotThreadSafeAllCommitAtOnce() {
        assertThat(Job.of(Engine.MPI, 2, SingleThreaded.class)
                        .arguments(directory)
                        .run()
                        .successfulOutput())
                .containsOnlyOnce("MPI is not thread-safe");
        assertThat(Runs.restart(builder().build())).isEqualTo(2);
    }

    @Test
    void aFailureBeforeTheCopyIsThrownAtOnceAndRollsBack() {
        List<Throwable> thrown = Runs.failures(RANKS, builder().build(), (world, session, field) -> {
            session.begin();
            session.writeLazily("lazy", Rows.of(1), int[].class, () -> world.rank() == 1 ? null : new int[1]);
            try {
                session.commitAsync();
            } finally {
                assertThat(start(session, field, 1).join().checkpoint().sequence())
                        .isEqualTo(1);
            }
        });
        assertThat(Runs.same(thrown)).isInstanceOf(CallbackException.class).hasMessageContaining("rank 1");
    }

    @Test
    void aCallbackCannotUseTheSession() {
        Hold hold = new Hold();
        Runs.on(
                1,
                builder()
                        .layer(hold.at(operation -> operation.kind() == Kind.CREATE))
                        .build(),
                (world, session, field) -> {
                    CompletableFuture<Void> chained = start(session, field, 1).thenRun(session::close);
                    hold.open.countDown();
                    assertThatThrownBy(chained::join)
                            .cause()
                            .isInstanceOf(TransactionException.class)
                            .hasMessageContaining("commitAsync()");
                });
    }

    @Test
    void aRankThatStallsInTheBackgroundBreaksTheSession() {
        Hold hold = new Hold();
        SessionFactory cairn = builder()
                .timeout(Duration.ofSeconds(2))
                .layer(hold.at(operation -> operation.is(1, Kind.WRITE)))
                .build();
        Runs.on(2, cairn, (world, session, field) -> {
            start(session, field, 1);
            assertThatThrownBy(session::load).hasMessageContaining(RankNames.here(1) + " did not answer");
            hold.open.countDown();
            assertThatThrownBy(session::load).isInstanceOf(RankFailureException.class);
        });
        assertThat(Runs.files(directory)).isEmpty();
    }
}
