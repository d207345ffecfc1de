package dev.cairn.session.internal.timing;

import static dev.cairn.api.Due.CHECKPOINT;
import static dev.cairn.api.Due.CHECKPOINT_AND_STOP;
import static dev.cairn.api.Due.NO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Due;
import dev.cairn.api.TransactionException;
import dev.cairn.mpi.Ranks;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.session.internal.agreement.Gate;
import dev.cairn.storage.internal.io.LocalStorage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Ranks that each have a clock and signals of their own. */
@Timeout(120)
class VotingTest {
    private static final CheckpointPolicy POLICY = CheckpointPolicy.every(Duration.ofHours(1))
            .or(CheckpointPolicy.onSignal("USR1", CHECKPOINT))
            .or(CheckpointPolicy.onSignal("TERM", CHECKPOINT_AND_STOP));

    @TempDir
    Path directory;

    private record Rank(int number, FakeHost host, Scheduler scheduler, Gate gate) {
        void signal(String name, IntPredicate to) {
            if (to.test(number)) {
                host.signal(name);
            }
        }

        void expect(Due answer) {
            assertThat(scheduler.due(gate)).isEqualTo(answer);
            if (answer.checkpoint()) {
                scheduler.started();
                scheduler.committed(Duration.ZERO, Duration.ZERO);
            }
        }
    }

    private void onRanks(Consumer<Rank> script) {
        Ranks.threads(40, world -> {
            FakeHost host = new FakeHost();
            try (Scheduler scheduler = new Scheduler(world.rank(), warning -> {}, host)) {
                scheduler.follow(POLICY, directory, LocalStorage::new);
                script.accept(new Rank(
                        world.rank(),
                        host,
                        scheduler,
                        new Gate(Channel.open(world, Duration.ofMinutes(1), warning -> {}))));
            }
            assertThat(host.listeners).isEmpty();
        });
    }

    @Test
    void onlyTheClockOfRankZeroCounts() {
        onRanks(rank -> {
            rank.host().pass(10_000.0 * rank.number());
            rank.expect(NO);
            rank.host().pass(rank.number() == 0 ? 3600 : 0);
            rank.expect(CHECKPOINT);
            rank.expect(NO);
        });
    }

    @Test
    void aSignalToAnyOneRankCounts() {
        onRanks(rank -> {
            for (int target : List.of(39, 39, 0, 1)) {
                rank.signal("USR1", number -> number == target);
                rank.expect(CHECKPOINT);
                rank.expect(NO);
                rank.host().pass(3);
            }
            rank.signal("TERM", number -> number == 20);
            rank.signal("USR1", number -> number == 21);
            rank.expect(CHECKPOINT_AND_STOP);
            rank.expect(CHECKPOINT_AND_STOP);
        });
    }

    @Test
    void aSignalThatReachesTheRanksAtDifferentStepsGivesOneCheckpoint() {
        onRanks(rank -> {
            rank.signal("USR1", number -> number % 3 == 2);
            rank.expect(CHECKPOINT);
            rank.host().pass(0.5);
            rank.signal("USR1", number -> number % 3 == 1);
            rank.expect(NO);
            rank.signal("USR1", number -> number % 3 == 0);
            rank.host().pass(600);
            rank.expect(NO);
            rank.signal("USR1", number -> number == 3);
            rank.expect(CHECKPOINT);
        });
    }

    @Test
    void aRefusedCallLosesNoSignal() {
        onRanks(rank -> {
            rank.signal("USR1", number -> number == 30);
            if (rank.number() == 1) {
                rank.gate().rollback();
            } else {
                assertThatThrownBy(() -> rank.expect(NO)).isInstanceOf(TransactionException.class);
            }
            rank.expect(CHECKPOINT);
        });
    }
}
