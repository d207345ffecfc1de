package dev.cairn.session.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.CairnException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.RankFailureException;
import dev.cairn.api.Rows;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.internal.RankNames;
import dev.cairn.session.Cairn;
import dev.cairn.session.faults.Operation.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks that are absent, stuck or only slow. */
@Tag("slow")
class TimeoutTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    /** Ten of these pass the timeout. */
    private static final Duration STRIDE = TIMEOUT.dividedBy(8);

    private final List<String> warnings = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    @BeforeAll
    static void loadTheClassesBeforeAnyClockRuns(@TempDir Path scratch) {
        Runs.advance(Runs.in(scratch).build(), 1);
    }

    private Cairn.Builder impatient() {
        return Runs.in(directory).timeout(TIMEOUT).onWarning((rank, message) -> warnings.add(message));
    }

    private static void await(CountDownLatch latch) {
        try {
            assertThat(latch.await(1, TimeUnit.MINUTES)).isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static void dawdle() {
        long end = System.nanoTime() + STRIDE.toNanos();
        while (end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    /** Commits while one rank is held up, at an operation or else before its call, until all others have given up. */
    private List<Throwable> commitWithout(int ranks, int absent, Kind stuckAt) {
        CountDownLatch others = new CountDownLatch(ranks - 1);
        SessionFactory cairn = impatient()
                .layer(Trap.before(
                        operation -> operation.is(absent, stuckAt) && !operation.isProbe(), () -> await(others)))
                .build();
        return Runs.failures(ranks, cairn, (world, session, field) -> {
            if (world.rank() == absent && stuckAt == null) {
                await(others);
            }
            try {
                field.commit(session, 1);
            } finally {
                others.countDown();
                await(others);
                assertThatThrownBy(() -> field.commit(session, 2)).isInstanceOf(RankFailureException.class);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"9, 5,", "9, 0,", "12, 7, OPEN_TO_WRITE", "8, 0, CREATE"})
    void everyRankNamesTheAbsentOneAndTheSessionStaysBroken(int ranks, int absent, Kind stuckAt) {
        String blame = "In commit(), " + RankNames.here(absent) + " did not answer";
        assertThat(commitWithout(ranks, absent, stuckAt))
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(RankFailureException.class)
                        .hasMessageContaining(blame));
        assertThat(warnings).isNotEmpty().allMatch(message -> message.contains(blame));
        assertThat(Runs.files(directory)).isEmpty();
    }

    @Test
    void aTimeoutAfterTheVoteIsAnUnknownOutcomeThoughRankZeroPublishes() {
        List<Throwable> failures = commitWithout(4, 0, Kind.LINK);
        assertThat(failures.get(0)).isNull();
        assertThat(failures.subList(1, 4))
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(OutcomeUnknownException.class)
                        .hasMessageContaining(RankNames.here(0) + " did not answer"));
        assertThat(Runs.restart(Runs.in(directory).build())).isEqualTo(1);
    }

    @Test
    void aTimeoutAfterTheVoteIsAnUnknownOutcomeThoughRankZeroGivesUp() {
        List<Throwable> failures = commitWithout(3, 2, Kind.SYNC);
        assertThat(failures.get(0))
                .isInstanceOf(RankFailureException.class)
                .hasMessageContaining(RankNames.here(2) + " did not answer");
        assertThat(failures.get(1))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining(RankNames.here(2) + " did not answer");
        assertThat(failures.get(2)).isInstanceOf(CairnException.class);
        assertThat(Runs.files(directory)).isEmpty();
    }

    @Test
    void slowButSteadySuppliersAreNoTimeout() {
        Runs.on(8, impatient().build(), (world, session, field) -> {
            session.begin();
            for (int piece = 0; world.rank() == 7 && piece < 12; piece++) {
                session.writeLazily("slow/" + piece, Rows.of(1), int[].class, () -> {
                    dawdle();
                    return new int[1];
                });
            }
            session.commit();
        });
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(1));
    }

    @Test
    void slowButSteadyPruningIsNoTimeout() {
        Runs.advance(Runs.in(directory).build(), 11);
        Trap slow = Trap.before(operation -> operation.kind() == Kind.DELETE, TimeoutTest::dawdle);
        Runs.advance(impatient().keepLast(1).layer(slow).build(), 1);
        assertThat(Runs.files(directory)).isEqualTo(Runs.names(12));
    }
}
