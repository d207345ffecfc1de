package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.PreCommit;
import dev.cairn.api.CairnException;
import dev.cairn.api.CallbackException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.Communicator;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.RankTask;
import dev.cairn.session.faults.Operation.Kind;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import dev.cairn.testkit.JobResult;
import dev.cairn.testkit.RunningJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One rank misbehaves, on every engine. */
@Tag("slow")
class RankFailureTest {
    private static final int RANKS = 3;
    private static final int CULPRIT = 1;
    /** Longer than a job's deadline, so only the late rank is found by waiting. */
    private static final Duration NEVER = Duration.ofHours(1);

    @TempDir
    Path directory;

    @Checkpointed("fragile")
    static final class Fragile {
        @Attribute
        int unused;

        @PreCommit
        void prepare() {
            throw new IllegalStateException("diverged");
        }
    }

    /** Goes through all that a job can survive, and then lets the culprit's task throw. */
    public static final class Mishaps implements RankTask {
        private final Path directory;
        private boolean culprit;

        public Mishaps(String[] args) {
            directory = Path.of(args[0]);
        }

        @Override
        public void run(Communicator world) {
            culprit = world.rank() == CULPRIT;
            SessionFactory cairn = Runs.in(directory).timeout(NEVER).keepLast(1).build();
            try (Session session = cairn.openSession(world)) {
                Field field = Field.in(session, world);
                throwing(session);
                field.commit(session, 1);
                outOfStep(session, field);
                field.commit(session, 2);
                if (!culprit) {
                    assertFails(
                            () -> field.commit(session, 99),
                            TransactionException.class,
                            RankNames.here(1) + " has closed");
                }
            }
            late(world);

            Session unclosed = cairn.openSession(world);
            if (culprit) {
                throw new IllegalStateException("the solver gave up");
            }
            assertFails(
                    () -> Field.in(unclosed, world).commit(unclosed, 99),
                    RankFailureException.class,
                    "rank 1",
                    "the solver gave up");
            System.out.println("rank " + world.rank() + " saw every mishap");
        }

        private void throwing(Session session) {
            session.begin();
            if (culprit) {
                session.persist(new Fragile());
            }
            assertFails(session::commit, CallbackException.class, "rank 1", "prepare", "diverged");

            session.begin();
            if (culprit) {
                session.writeLazily("lazy", Rows.of(1), int[].class, () -> {
                    throw new OutOfMemoryError("too large a scratch array");
                });
            }
            assertFails(session::commit, CairnException.class, "rank 1", "too large a scratch array");
            assertThat(Runs.files(directory)).isEmpty();
        }

        private void outOfStep(Session session, Field field) {
            if (culprit) {
                session.begin();
                session.rollback();
            } else {
                assertFails(
                        () -> field.commit(session, 99),
                        TransactionException.class,
                        RankNames.here(1) + " called rollback()");
            }
            assertFails(
                    culprit ? session::load : () -> field.commit(session, 99),
                    TransactionException.class,
                    "commit()",
                    RankNames.here(1) + " called load()");
            assertFails(
                    culprit ? session::commit : () -> field.commit(session, 99),
                    TransactionException.class,
                    "rank 1",
                    "begin()");
        }

        private void late(Communicator world) {
            world.barrier();
            try (Session session =
                    Runs.in(directory).timeout(Duration.ofSeconds(2)).build().openSession(world)) {
                Field field = Field.in(session, world);
                if (culprit) {
                    world.barrier();
                }
                assertFails(
                        () -> field.commit(session, 99),
                        RankFailureException.class,
                        RankNames.here(1) + " did not answer");
                if (!culprit) {
                    world.barrier();
                }
            }
        }

        private static void assertFails(Runnable call, Class<? extends CairnException> type, String... words) {
            assertThatThrownBy(call::run).isInstanceOf(type).hasMessageContainingAll(words);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachMishapEndsInAnErrorThatNamesTheRank(Engine engine) {
        JobResult result =
                Job.of(engine, RANKS, Mishaps.class).arguments(directory).run();
        assertThat(result.output())
                .contains("rank 0 saw every mishap", "rank 2 saw every mishap", "the solver gave up")
                .doesNotContain("AssertionError");
        assertThat(result.exitCode()).isNotZero();
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(2));
        assertThat(Runs.restart(Runs.in(directory).build())).isEqualTo(2);
    }

    /** The culprit stops after its first write, and waits to be killed. */
    public static final class Doomed implements RankTask {
        private final Path directory;

        public Doomed(String[] args) {
            directory = Path.of(args[0]);
        }

        @Override
        public void run(Communicator world) {
            Trap stop = Trap.after(operation -> operation.is(CULPRIT, Kind.WRITE), () -> {
                System.out.println("in mid-write");
                while (true) {
                    LockSupport.park();
                }
            });
            try (Session session =
                    Runs.in(directory).timeout(NEVER).layer(stop).build().openSession(world)) {
                Field field = Field.in(session, world);
                field.commit(session, field.load(session) + 1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRankKilledInMidWriteEndsTheJobAndTheNextClearsUp(Engine engine) {
        SessionFactory cairn = Runs.in(directory).build();
        Runs.advance(cairn, 1);
        try (RunningJob job =
                Job.of(engine, 2, Doomed.class).arguments(directory).start()) {
            job.awaitLine("in mid-write");
            job.kill(CULPRIT);
            assertThat(job.await().exitCode()).isNotZero();
        }
        // Only a rank 0 in a process of its own can outlive the culprit, and remove the hidden file.
        boolean oneProcess = engine == Engine.THREADS || engine == Engine.MPJ_MULTICORE;
        assertThat(Runs.files(directory)).filteredOn(Runs::isHidden).hasSizeBetween(oneProcess ? 1 : 0, 1);
        assertThat(Runs.files(directory))
                .filteredOn(name -> !Runs.isHidden(name))
                .isEqualTo(Runs.names(1));
        Runs.advance(cairn, 1);
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1, 2));
        assertThat(Runs.restart(cairn)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 7})
    void whicheverRankRollsBackNoLetterOfThatTransactionReachesTheNext(int culprit) {
        SessionFactory cairn = Runs.in(directory).keepLast(1).build();
        Runs.on(8, cairn, (world, session, field) -> {
            for (long step = 1; step <= 5; step++) {
                session.begin();
                session.tag("dropped", "yes");
                if (world.rank() == culprit) {
                    session.rollback();
                } else {
                    assertThatThrownBy(session::commit)
                            .hasMessageContaining(RankNames.here(culprit) + " called rollback()");
                }
                Checkpoint checkpoint = field.commit(session, step).checkpoint();
                assertThat(checkpoint.sequence()).isEqualTo(step);
                assertThat(checkpoint.tags()).isEmpty();
            }
            if (world.rank() != culprit) {
                assertThatThrownBy(() -> field.commit(session, 99)).hasMessageContaining("has closed");
            }
        });
        assertThat(Runs.restart(cairn)).isEqualTo(5);
    }
}
