package dev.cairn.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckpointPolicyTest {
    @Test
    void policiesCombineIntoOneFlatList() {
        CheckpointPolicy hourly = CheckpointPolicy.every(Duration.ofHours(1));
        CheckpointPolicy signal = CheckpointPolicy.onSignal("sigusr1", Due.CHECKPOINT);

        assertThat(CheckpointPolicy.never().or(hourly).or(signal.or(hourly)))
                .isEqualTo(
                        new CheckpointPolicy.AnyOf(List.of(hourly, CheckpointPolicy.onSignal("USR1", Due.CHECKPOINT))));
    }

    @Test
    void whatCannotWorkIsRefused() {
        assertRefused(() -> CheckpointPolicy.every(Duration.ZERO), "must be positive");
        assertRefused(() -> CheckpointPolicy.youngDaly(Duration.ofSeconds(-1)), "must be positive");
        assertRefused(() -> CheckpointPolicy.before(Instant.MAX, Duration.ofSeconds(-1)), "zero or more");
        assertRefused(() -> CheckpointPolicy.beforeSlurmJobEnds(Duration.ofSeconds(-1)), "zero or more");
        assertRefused(() -> CheckpointPolicy.onSignal("SIGUSR2", Due.CHECKPOINT), "the JVM suspends its threads");
        assertRefused(() -> CheckpointPolicy.onSignal("KILL", Due.CHECKPOINT), "choose one of [USR1, TERM");
        assertRefused(() -> CheckpointPolicy.onSignal("USR1", Due.NO), "not NO");
        assertRefused(() -> CheckpointPolicy.onFile(Path.of("/"), Due.CHECKPOINT), "is a directory");
        assertRefused(() -> CheckpointPolicy.onFile(Path.of(""), Due.CHECKPOINT), "is a directory");
    }

    private static void assertRefused(Runnable factory, String message) {
        assertThatThrownBy(factory::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }
}
