package dev.cairn.session.internal.timing;

import static dev.cairn.api.Due.CHECKPOINT_AND_STOP;
import static dev.cairn.api.Due.NO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.Due;
import dev.cairn.mpi.internal.Channel;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.session.internal.agreement.Gate;
import dev.cairn.storage.internal.io.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code beforeSlurmJobEnds()}, with a script in the place of squeue. */
@Timeout(30)
class SlurmJobTest {
    private static final String HANG = "sleep 60 & echo $! >draft; mv draft child; wait";

    private final FakeHost host = new FakeHost();
    private final List<String> warnings = new ArrayList<>();
    private final Gate gate = new Gate(Channel.open(Endpoint.solo(), Duration.ofMinutes(1), warnings::add));
    private final Scheduler scheduler = new Scheduler(0, warnings::add, host);

    @TempDir
    Path directory;

    @BeforeEach
    void installSqueue() throws IOException {
        Path script = Files.writeString(directory.resolve("squeue"), """
                #!/bin/sh
                cd "$(dirname "$0")"
                echo "$* $SLURM_TIME_FORMAT ${SQUEUE_STATES-unfiltered}" >>calls
                . ./answer
                """);
        assertThat(script.toFile().setExecutable(true)).isTrue();
        host.squeue = new Squeue(script.toString(), Map.of("SQUEUE_STATES", "PD", "SLURM_TIME_FORMAT", "relative"));
        host.variables.put("SLURM_JOB_ID", "42");
    }

    @AfterEach
    void close() {
        scheduler.close();
    }

    @Test
    void squeueOverridesAStaleVariable() throws Exception {
        host.variables.put("SLURM_JOB_END_TIME", epoch(50));
        start("echo " + epoch(100));

        assertThat(secondsUntilStop()).isEqualTo(69);
        assertThat(Files.readAllLines(directory.resolve("calls"))).containsExactly("-h -j 42 -o %e %s unfiltered");
        assertThat(warnings).isEmpty();
    }

    @Test
    void anArrayTaskAsksForItselfAndTheEarliestLineCounts() throws Exception {
        host.variables.putAll(Map.of("SLURM_ARRAY_JOB_ID", "40", "SLURM_ARRAY_TASK_ID", "2"));
        LocalDateTime local = LocalDateTime.ofInstant(FakeHost.START.plusSeconds(101), ZoneId.systemDefault());
        start("echo 'CLUSTER: a'; echo " + epoch(500) + "; echo '" + local + "  '; echo NONE");

        assertThat(secondsUntilStop()).isEqualTo(70);
        assertThat(directory.resolve("calls")).content().contains("-j 40_2 ");
    }

    @ParameterizedTest
    @CsvSource({"100, 1000", "1000, 100"})
    void aChangedLimitIsFollowed(int first, int second) throws Exception {
        start("echo " + epoch(first));
        askAgain("echo " + epoch(second));

        assertThat(secondsUntilStop()).isEqualTo(second - 31);
    }

    @Test
    void noLimitIsNoDeadline() throws Exception {
        host.variables.put("SLURM_JOB_END_TIME", epoch(50));
        start("echo NONE");

        assertThat(after(1e9)).isEqualTo(NO);
        assertThat(warnings).isEmpty();
    }

    @Test
    void queriesComeMoreOftenNearTheDeadlineOnly() throws Exception {
        assertThat(start("echo " + epoch(3600))).isEqualTo(30);
        assertThat(askAgain("echo " + epoch(70))).isEqualTo(10);
        assertThat(askAgain("echo " + epoch(31))).isEqualTo(5);
        assertThat(askAgain("echo " + epoch(0))).isEqualTo(30);
    }

    @ParameterizedTest
    @CsvSource({"echo Invalid job id >&2; exit 1, exited with 1: Invalid job id", "echo N/A, N/A", "true, not a time"})
    void anUnknownEndIsSaidAtOnceAndMayBeLearntLater(String answer, String cause) throws Exception {
        start(answer);
        assertThat(warnings).singleElement().asString().contains(cause, "will not stop", "CheckpointPolicy.before");

        askAgain("echo " + epoch(100));
        assertThat(secondsUntilStop()).isEqualTo(69);
    }

    @Test
    void withoutSqueueTheVariableCountsAndTheWarningSaysWhatIsLost() throws Exception {
        host.variables.put("SLURM_JOB_END_TIME", epoch(100));
        Files.delete(directory.resolve("squeue"));
        start("");

        assertThat(warnings).singleElement().asString().contains("Cannot run program", "miss a change");
        assertThat(secondsUntilStop()).isEqualTo(69);
    }

    @Test
    void laterFailuresKeepTheLastEndAndWarnOnce() throws Exception {
        start("echo " + epoch(100));
        for (int failures = 1; failures <= 5; failures++) {
            askAgain("exit 1");
            assertThat(after(0)).isEqualTo(NO);
            assertThat(warnings).hasSize(failures < 3 ? 0 : 1);
        }
        assertThat(secondsUntilStop()).isEqualTo(69);
    }

    @Test
    void aHungSqueueIsEndedAtItsLimit() throws Exception {
        Files.writeString(directory.resolve("answer"), HANG);

        assertThatThrownBy(() -> host.squeue.endOf("42", Duration.ofSeconds(1))).hasMessageContaining("no answer");
        awaitEnd(hungChild());
    }

    @Test
    void aHungSqueueDelaysNoCallAndEndsWithTheSession() throws Exception {
        start("echo " + epoch(100));
        Files.writeString(directory.resolve("answer"), HANG);
        host.pauseEnds.release();
        long child = hungChild();

        assertThat(secondsUntilStop()).isEqualTo(69);
        assertThat(runs(child)).isTrue();
        scheduler.close();
        awaitEnd(child);
    }

    @Test
    void onlyRankZeroAsks() {
        try (Scheduler other = new Scheduler(1, warnings::add, host)) {
            other.follow(CheckpointPolicy.beforeSlurmJobEnds(), directory, LocalStorage::new);
        }
        assertThat(directory.resolve("calls")).doesNotExist();
        assertThat(warnings).isEmpty();
    }

    /** Returns the pause before the next query. */
    private double start(String answer) throws Exception {
        Files.writeString(directory.resolve("answer"), answer);
        scheduler.follow(CheckpointPolicy.beforeSlurmJobEnds(), directory, LocalStorage::new);
        scheduler.started();
        scheduler.committed(Duration.ZERO, Duration.ZERO);
        return host.pauses.take();
    }

    private double askAgain(String answer) throws Exception {
        Files.writeString(directory.resolve("answer"), answer);
        host.pauseEnds.release();
        return host.pauses.take();
    }

    private Due after(double seconds) {
        host.pass(seconds);
        return scheduler.due(gate);
    }

    private int secondsUntilStop() {
        int seconds = 1;
        while (after(1) != CHECKPOINT_AND_STOP && seconds < 10_000) {
            seconds++;
        }
        return seconds;
    }

    private long hungChild() throws Exception {
        Path file = directory.resolve("child");
        while (!Files.exists(file)) {
            Thread.sleep(5);
        }
        return Long.parseLong(Files.readString(file).strip());
    }

    private static void awaitEnd(long pid) throws InterruptedException {
        for (int look = 0; look < 1000 && runs(pid); look++) {
            Thread.sleep(5);
        }
        assertThat(runs(pid)).isFalse();
    }

    /** An orphan that nobody has reaped yet still has an id, but no program. */
    private static boolean runs(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    private static String epoch(int secondsFromStart) {
        return String.valueOf(FakeHost.START.getEpochSecond() + secondsFromStart);
    }
}
