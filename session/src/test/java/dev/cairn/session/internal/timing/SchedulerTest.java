package dev.cairn.session.internal.timing;

import static dev.cairn.api.Due.CHECKPOINT;
import static dev.cairn.api.Due.CHECKPOINT_AND_STOP;
import static dev.cairn.api.Due.NO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Due;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.session.internal.agreement.Gate;
import dev.cairn.storage.internal.io.LocalStorage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The policies on one rank. */
class SchedulerTest {
    private final FakeHost host = new FakeHost();
    private final List<String> warnings = new ArrayList<>();
    private final Gate gate = new Gate(Channel.open(Endpoint.solo(), Duration.ofMinutes(1), warnings::add));
    private final Scheduler scheduler = new Scheduler(0, warnings::add, host);
    private int looks;
    private boolean readable = true;
    private boolean deletable = true;

    @TempDir
    Path directory;

    private void follow(CheckpointPolicy policy) {
        scheduler.follow(policy, directory, () -> new ForwardingStorage(new LocalStorage()) {
            @Override
            public StorageFile openToRead(Path file) throws IOException {
                looks++;
                if (!readable) {
                    throw new IllegalStateException("a broken layer");
                }
                return super.openToRead(file);
            }

            @Override
            public void delete(Path file) throws IOException {
                if (!deletable) {
                    throw new AccessDeniedException(file.toString());
                }
                super.delete(file);
            }
        });
    }

    private Due after(double seconds) {
        host.pass(seconds);
        return scheduler.due(gate);
    }

    /** Takes steps of a second until something is due, and returns how many. */
    private int secondsUntilDue() {
        return IntStream.rangeClosed(1, 100_000)
                .filter(step -> after(1).checkpoint())
                .findFirst()
                .orElseThrow();
    }

    private void commit(long seconds) {
        scheduler.started();
        host.pass((double) seconds);
        scheduler.committed(Duration.ofSeconds(seconds), Duration.ofSeconds(seconds));
    }

    private void failCommit() {
        scheduler.started();
        scheduler.failed();
    }

    @Test
    void nothingIsDueWithNoPolicyOrWithTheLargestValues() {
        assertThat(after(1e9)).isEqualTo(NO);
        commit(0);
        assertThat(after(1)).isEqualTo(NO);
        Duration longest = Duration.ofSeconds(Long.MAX_VALUE);
        follow(CheckpointPolicy.every(longest).or(CheckpointPolicy.before(Instant.MAX)));
        assertThat(after(1e9)).isEqualTo(NO);
        assertThat(host.listeners).isEmpty();
        assertThat(warnings).isEmpty();
    }

    @Test
    void anIntervalCountsFromTheEndOfAnyCommitAndStandsUntilTheNext() {
        follow(CheckpointPolicy.every(Duration.ofSeconds(60)).or(CheckpointPolicy.every(Duration.ofHours(1))));
        assertThat(secondsUntilDue()).isEqualTo(60);
        assertThat(after(1)).isEqualTo(CHECKPOINT);
        commit(100);
        assertThat(after(59)).isEqualTo(NO);
        commit(1);
        assertThat(secondsUntilDue()).isEqualTo(60);
    }

    @Test
    void onlyARequestIsDueWhileACommitIsInFlight() {
        follow(CheckpointPolicy.every(Duration.ofSeconds(60)).or(CheckpointPolicy.onSignal("USR1", CHECKPOINT)));
        scheduler.started();
        assertThat(after(30)).isEqualTo(NO);
        scheduler.committed(Duration.ofSeconds(2), Duration.ofSeconds(30));
        assertThat(secondsUntilDue()).isEqualTo(32);
        scheduler.started();
        assertThat(after(100)).isEqualTo(NO);
        host.signal("USR1");
        assertThat(after(1)).isEqualTo(CHECKPOINT);
        scheduler.committed(Duration.ofSeconds(100), Duration.ofSeconds(101));
        assertThat(after(1)).isEqualTo(CHECKPOINT);
    }

    @Test
    void youngDalyFollowsTheTimeBlocked() {
        follow(CheckpointPolicy.youngDaly(Duration.ofDays(1)));
        assertThat(secondsUntilDue()).as("for the assumed second").isEqualTo(416);
        scheduler.started();
        host.pass(300);
        scheduler.committed(Duration.ofSeconds(300), Duration.ofHours(1));
        assertThat(secondsUntilDue())
                .as("Young's 7,200 s, less Daly's correction")
                .isEqualTo(7002);
        commit(1_000_000);
        assertThat(secondsUntilDue())
                .as("for a commit longer than two failures")
                .isEqualTo(86_400);
    }

    @Test
    void aFailedCommitKeepsItsRequestAndIsRetriedEverMoreSlowly() {
        follow(CheckpointPolicy.onSignal("USR1", CHECKPOINT));
        host.signal("USR1");
        assertThat(after(0)).isEqualTo(CHECKPOINT);
        for (int pause : List.of(10, 20, 40, 80, 160, 320, 600, 600)) {
            failCommit();
            assertThat(secondsUntilDue()).isEqualTo(pause);
        }
        failCommit();
        host.signal("USR1");
        assertThat(after(0)).as("a new request does not wait").isEqualTo(CHECKPOINT);
        commit(1);
        assertThat(after(10_000)).isEqualTo(NO);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 400", "300, 5", "200, 200"})
    void theLastCommitEndsBeforeTheMarginAndNotLongBefore(int step, int commit) {
        follow(CheckpointPolicy.before(FakeHost.START.plusSeconds(3600), Duration.ofSeconds(30)));
        List<Due> answers = new ArrayList<>();
        while (!answers.contains(CHECKPOINT_AND_STOP)) {
            Due due = after(step);
            if (due.checkpoint()) {
                answers.add(due);
                commit(commit);
            }
        }
        assertThat(answers).containsExactly(CHECKPOINT, CHECKPOINT_AND_STOP);
        assertThat(host.seconds()).isBetween(3570.0 - 2 * (step + commit), 3570.0);
    }

    @Test
    void aDeadlineLeavesTimeForTheCommitInFlight() {
        follow(CheckpointPolicy.before(FakeHost.START.plusSeconds(1000), Duration.ZERO));
        scheduler.started();
        scheduler.committed(Duration.ZERO, Duration.ofSeconds(100));
        for (int step = 0; step < 750; step++) {
            assertThat(after(1)).isEqualTo(NO);
        }
        scheduler.started();
        assertThat(after(1)).isEqualTo(CHECKPOINT_AND_STOP);
    }

    @Test
    void aPastDeadlineStopsAtOnceAndForGood() {
        follow(CheckpointPolicy.before(Instant.MIN));
        assertThat(after(0)).isEqualTo(CHECKPOINT_AND_STOP);
        failCommit();
        assertThat(after(0)).isEqualTo(CHECKPOINT_AND_STOP);
        commit(1);
        assertThat(after(0)).isEqualTo(CHECKPOINT_AND_STOP);
        assertThat(warnings).singleElement().asString().contains("has already passed");
    }

    @Test
    void slurmGivesTheDeadline() {
        host.variables.put("SLURM_JOB_END_TIME", String.valueOf(FakeHost.START.getEpochSecond() + 100));
        follow(CheckpointPolicy.beforeSlurmJobEnds());
        commit(0);
        assertThat(secondsUntilDue()).isEqualTo(69);
        assertThat(after(0)).isEqualTo(CHECKPOINT_AND_STOP);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        ", is not set",
        "'', not a time",
        "0, not a time",
        "soon, not a time",
        "99999999999999999999, not a time"
    })
    void withoutSlurmsEndTimeThereIsAWarningAndNoDeadline(String value, String warning) {
        host.variables.put("SLURM_JOB_END_TIME", value);
        follow(CheckpointPolicy.beforeSlurmJobEnds());
        assertThat(after(1e9)).isEqualTo(NO);
        assertThat(warnings).singleElement().asString().contains("SLURM_JOB_END_TIME", warning);
    }

    @Test
    void aTriggerFileIsConsumedAndSeldomLookedFor() throws IOException {
        follow(CheckpointPolicy.onFile(Path.of("NOW"), CHECKPOINT));
        for (int step = 0; step < 1024; step++) {
            assertThat(after(1 / 512.0)).isEqualTo(NO);
        }
        assertThat(looks).isEqualTo(2);
        Path trigger = Files.createFile(directory.resolve("NOW"));
        assertThat(after(1)).isEqualTo(CHECKPOINT);
        assertThat(trigger).doesNotExist();
        assertThat(after(1)).isEqualTo(CHECKPOINT);
        commit(1);
        assertThat(after(1)).isEqualTo(NO);
    }

    @Test
    void aTriggerFileThatCannotBeDeletedCountsOnceEachTimeItAppears() throws IOException {
        follow(CheckpointPolicy.onFile(Path.of("NOW"), CHECKPOINT));
        deletable = false;
        for (int time = 1; time <= 2; time++) {
            Path trigger = Files.createFile(directory.resolve("NOW"));
            assertThat(after(1)).isEqualTo(CHECKPOINT);
            commit(1);
            assertThat(List.of(after(1), after(1))).containsOnly(NO);
            assertThat(warnings)
                    .hasSize(time)
                    .allMatch(warning -> warning.contains("Cannot delete the trigger file " + trigger));
            Files.delete(trigger);
            assertThat(after(1)).isEqualTo(NO);
        }
    }

    @Test
    void aTriggerFileThatCannotBeReadWarnsOnce() throws IOException {
        follow(CheckpointPolicy.onFile(Files.createFile(directory.resolve("STOP")), CHECKPOINT_AND_STOP));
        readable = false;
        assertThat(List.of(after(1), after(1))).containsOnly(NO);
        assertThat(warnings).singleElement().asString().contains("a broken layer");
        readable = true;
        assertThat(after(1)).isEqualTo(CHECKPOINT_AND_STOP);
    }

    @Test
    void aCheckpointCannotBeATrigger() {
        assertThatThrownBy(() -> follow(CheckpointPolicy.onFile(Path.of("checkpoint-000001.h5"), CHECKPOINT)))
                .hasMessageContaining("one of Cairn's own files");
    }
}
