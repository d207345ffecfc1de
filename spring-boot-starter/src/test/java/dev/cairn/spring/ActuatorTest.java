package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.api.Phase;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.spring.Fixtures.Counter;
import dev.cairn.spring.Fixtures.Faults;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.util.FileSystemUtils;

class ActuatorTest {
    @TempDir
    Path temp;

    private ApplicationContextRunner application() {
        return Fixtures.application(temp.resolve("out"))
                .withBean(Counter.class)
                .withBean(Faults.class)
                .withPropertyValues("management.endpoints.web.exposure.include=checkpoints");
    }

    @Test
    void theEndpointListsRunsAndStaysInTheDirectory() {
        application().run(context -> {
            context.getBean(Counter.class).increment();
            Path file = Fixtures.commit(temp.resolve("out/job"), 1).path();
            Fixtures.commit(temp, 1);
            CheckpointsEndpoint endpoint = context.getBean(CheckpointsEndpoint.class);
            assertThat(endpoint.overview().checkpoints()).hasSize(1);
            assertThat(endpoint.overview().runs()).containsExactly("job");
            assertThat(endpoint.run("job").checkpoints().get(0).path()).isEqualTo(file.toString());
            assertThat(endpoint.run("..")).isNull();
            assertThat(endpoint.run("absent")).isNull();
        });
    }

    @Test
    void healthFollowsFailuresAgeAndTheDirectory() {
        application().withPropertyValues("cairn.health.max-age=1h").run(context -> {
            HealthIndicator indicator = context.getBean(HealthIndicator.class);
            assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);

            context.getBean(Faults.class).full = true;
            assertThatThrownBy(context.getBean(Counter.class)::increment).isInstanceOf(StorageException.class);
            context.getBean(Faults.class).full = false;
            Path other = Fixtures.commit(context.getBean(SessionFactory.class).forRun("job"), 1)
                    .path();
            assertThat(indicator.health().getStatus()).isEqualTo(Status.DOWN);
            context.getBean(Counter.class).increment();
            assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);
            assertThat(indicator.health().getDetails().get("lastFailure"))
                    .asString()
                    .contains("No space left");

            Files.setLastModifiedTime(temp.resolve("out/checkpoint-000001.h5"), FileTime.fromMillis(1000));
            assertThat(indicator.health().getDetails())
                    .containsEntry("newestCheckpoint", other.toString())
                    .containsKey("ageSeconds");
            Files.setLastModifiedTime(other, FileTime.fromMillis(1000));
            assertThat(indicator.health().getStatus()).isEqualTo(Status.DOWN);

            FileSystemUtils.deleteRecursively(temp.resolve("out"));
            assertThat(indicator.health().getDetails().get("problems"))
                    .asString()
                    .contains("missing");
        });
    }

    @Test
    void metricsHaveEveryPhase() {
        Fixtures.commit(temp.resolve("out"), 1);
        application().withBean(SimpleMeterRegistry.class).run(context -> {
            context.getBean(Counter.class).increment();
            context.getBean(Faults.class).full = true;
            catchThrowable(context.getBean(Counter.class)::increment);
            MeterRegistry meters = context.getBean(MeterRegistry.class);
            assertThat(meters.get("cairn.commit").timer().count()).isEqualTo(1);
            assertThat(meters.get("cairn.load").timer().count()).isEqualTo(1);
            assertThat(meters.get("cairn.commit.phase").timers()).hasSize(Phase.values().length);
            assertThat(meters.get("cairn.commit.phase")
                            .tag("phase", "sync")
                            .timer()
                            .totalTime(TimeUnit.NANOSECONDS))
                    .isPositive();
            assertThat(meters.get("cairn.commit.bytes").counter().count()).isPositive();
            assertThat(meters.get("cairn.commit.failures").counter().count()).isEqualTo(1);
            assertThat(meters.get("cairn.load.failures").counter().count()).isZero();
        });
    }

    @Test
    void theIndicatorAndTheEndpointCanBeTurnedOff() {
        application()
                .withPropertyValues(
                        "management.health.cairn.enabled=false", "management.endpoint.checkpoints.access=NONE")
                .run(context -> assertThat(context)
                        .doesNotHaveBean(HealthIndicator.class)
                        .doesNotHaveBean(CheckpointsEndpoint.class));
    }
}
