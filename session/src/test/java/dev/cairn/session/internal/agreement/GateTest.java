package dev.cairn.session.internal.agreement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.RankFailureException;
import dev.cairn.api.TransactionException;
import dev.cairn.api.internal.RankNames;
import dev.cairn.mpi.Ranks;
import dev.cairn.mpi.internal.Channel;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The gate on a deep tree, where a rank that drops out may be the root, an inner node or a leaf. */
@Timeout(120)
class GateTest {
    private static final int RANKS = 12;
    private static final Duration PATIENT = Duration.ofMinutes(1);

    interface Part {
        void play(Gate gate, int rank) throws Exception;
    }

    private final List<Throwable> failures = new CopyOnWriteArrayList<>();

    private static void play(Duration timeout, Part part) {
        Ranks.threads(RANKS, world -> {
            Gate gate = new Gate(Channel.open(world, timeout, warning -> {}), 2);
            try {
                part.play(gate, world.rank());
            } finally {
                gate.close();
            }
        });
    }

    private static void assertAllVote(Gate gate, int rank) {
        assertThat(gate.poll("vote()", 1L << rank, votes -> votes + 1)).isEqualTo(1L << RANKS);
    }

    private void assertSameRefusal(int count, String text) {
        assertThat(failures)
                .hasSize(count)
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(TransactionException.class)
                        .hasMessage(failures.get(0).getMessage())
                        .hasMessageContaining(text));
    }

    @Test
    void aCloseDoesNotOvertakeTheLastAdmission() {
        for (int round = 0; round < 50; round++) {
            play(PATIENT, GateTest::assertAllVote);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4, 11})
    void anotherCallIsRefusedOnAllAndTheNextGoesThrough(int odd) {
        play(PATIENT, (gate, rank) -> {
            failures.add(catchThrowable(() -> gate.enter(rank == odd ? "load()" : "commit()")));
            assertAllVote(gate, rank);
        });
        assertSameRefusal(RANKS, RankNames.here(odd) + " called load()");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4, 11})
    void aRollbackIsRefusedOnAllWhileItsRankIsAway(int odd) {
        CountDownLatch refused = new CountDownLatch(RANKS - 1);
        play(PATIENT, (gate, rank) -> {
            if (rank == odd) {
                gate.rollback();
                refused.await();
            } else {
                failures.add(catchThrowable(() -> gate.enter("commit()")));
                refused.countDown();
            }
            assertAllVote(gate, rank);
        });
        assertSameRefusal(RANKS - 1, RankNames.here(odd) + " called rollback()");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4, 11})
    void aCloseRefusesEveryLaterCall(int odd) {
        play(PATIENT, (gate, rank) -> {
            assertAllVote(gate, rank);
            for (int call = 0; rank != odd && call < 3; call++) {
                failures.add(catchThrowable(() -> gate.enter("commit()")));
            }
        });
        assertSameRefusal(3 * (RANKS - 1), RankNames.here(odd) + " has closed its session");
    }

    /** The other rank, if there is one, has closed and ended: its neighbours must not blame it. */
    @ParameterizedTest
    @CsvSource({"0, -1", "4, -1", "11, -1", "0, 4"})
    void everyRankNamesTheAbsentOne(int absent, int closed) {
        int callers = RANKS - (closed < 0 ? 1 : 2);
        CountDownLatch failed = new CountDownLatch(callers);
        play(Duration.ofSeconds(2), (gate, rank) -> {
            if (rank != closed) {
                if (rank != absent) {
                    failures.add(catchThrowable(() -> gate.enter("commit()")));
                    failed.countDown();
                }
                failed.await();
            }
        });
        assertThat(failures)
                .hasSize(callers)
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(RankFailureException.class)
                        .hasMessageContaining("In commit(), " + RankNames.here(absent) + " did not answer"));
    }

    @Test
    void randomCallsAndRollbacksEndTheSameOnAllRanks() {
        Map<Integer, String> outcomes = new ConcurrentHashMap<>();
        play(PATIENT, (gate, rank) -> {
            Random random = new Random(7);
            for (int call = 0; call < 400; call++) {
                int[] moves = random.ints(RANKS, 0, 24).toArray();
                if (moves[rank] == 0) {
                    gate.rollback();
                    continue;
                }
                Throwable refusal = catchThrowable(() -> gate.enter(moves[rank] == 1 ? "load()" : "commit()"));
                String outcome = String.valueOf(refusal);
                assertThat(refusal == null).isEqualTo(Arrays.stream(moves).allMatch(move -> move > 1));
                assertThat(outcomes.computeIfAbsent(call, key -> outcome))
                        .isEqualTo(outcome)
                        .doesNotContain("RankFailure");
            }
        });
    }

    @Test
    void onManyRanksEachSendsOnlyToItsNeighbours() {
        long[] sent = new long[1024];
        Ranks.threads(sent.length, world -> {
            // A long wait adds questions about who is alive, so the quietest of some calls counts.
            Channel channel = Channel.open(world, PATIENT, warning -> {});
            Gate gate = new Gate(channel);
            sent[world.rank()] = Long.MAX_VALUE;
            for (int call = 0; call < 5; call++) {
                long before = channel.traffic().messagesSent();
                assertThat(gate.poll("vote()", world.rank() == 1000 ? 4 : 0, votes -> votes))
                        .isEqualTo(4);
                sent[world.rank()] =
                        Math.min(sent[world.rank()], channel.traffic().messagesSent() - before);
            }
        });
        // With no such question, there is one control message each way on each edge of the tree: 17 at most, and 2,046
        // in all.
        assertThat(Arrays.stream(sent).max().orElseThrow()).isBetween(17L, 3 * 17L);
        assertThat(Arrays.stream(sent).sum()).isBetween(2046L, 3 * 2046L);
    }
}
