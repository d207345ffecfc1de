package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.ObjectStore;
import dev.cairn.api.Session;
import dev.cairn.session.Cairn;
import dev.cairn.storage.internal.bucket.Buckets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The starter on a bucket, which is a map here. The module cairn-s3 has the tests on real servers. */
class BucketTest {
    private static final URI RUNS = URI.create("s3://bucket/runs");

    private final MemoryBucket bucket = new MemoryBucket();
    private final ObjectStore store = new Buckets(bucket);
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(CairnAutoConfiguration.class, CairnActuatorAutoConfiguration.class))
            .withBean(ObjectStore.class, () -> store);

    private static void commit(Session session) {
        session.bind("cells", new double[3]);
        session.begin();
        session.commit();
    }

    @Test
    void runsLieInTheBucketAndActuatorShowsThem() {
        runner.withPropertyValues("cairn.location=" + RUNS, "management.endpoints.web.exposure.include=checkpoints")
                .run(context -> {
                    CairnRuns runs = context.getBean(CairnRuns.class);
                    try (CairnRun run = runs.open("first")) {
                        commit(run.session());
                    }

                    assertThat(runs.names()).containsExactly("first");
                    assertThat(new CheckpointsEndpoint(runs)
                                    .run("first")
                                    .checkpoints()
                                    .get(0)
                                    .path())
                            .isEqualTo(RUNS + "/first/checkpoint-000001.h5");
                    assertThat(context.getBean(CairnHealthIndicator.class)
                                    .health()
                                    .getDetails())
                            .containsEntry("newestCheckpoint", RUNS + "/first/checkpoint-000001.h5");
                });
    }

    @Test
    void theWatcherFollowsABucket() {
        WatchedDirectory watched =
                new WatchedDirectory(new RunPlace.InBucket(RUNS, store), true, new OwnCheckpoints(), new RecentSet<>());
        List<CheckpointAppearedEvent> events = new ArrayList<>();
        try (Session session = Cairn.builder()
                .location(RUNS)
                .objectStore(store)
                .build()
                .forRun("far")
                .openSession()) {
            commit(session);
        }
        watched.poll(events::add, () -> true);
        watched.poll(events::add, () -> true);

        assertThat(events).singleElement().satisfies(event -> {
            assertThat(event.run()).isEqualTo("far");
            assertThat(event.location()).hasToString(RUNS + "/");
            assertThatThrownBy(event::directory).hasMessageContaining("location()");
        });
        runner.withPropertyValues("cairn.watch.directories=" + RUNS)
                .run(context -> assertThat(context).hasSingleBean(Watcher.class));
    }

    @ParameterizedTest
    @CsvSource({
        "cairn.location=s3://KEY:SECRET@bucket/runs, s3://bucket/folder",
        "cairn.location=s3://bucket/SECRET runs, no URI",
        "cairn.directory=s3://bucket/runs, cairn.location",
        "cairn.location=s3://absent/runs, NoSuchBucket"
    })
    void aLocationThatCannotWorkStopsTheStart(String property, String cause) {
        runner.withPropertyValues(property).run(context -> {
            StringWriter trace = new StringWriter();
            context.getStartupFailure().printStackTrace(new PrintWriter(trace));
            assertThat(trace.toString()).contains(cause).doesNotContain("SECRET");
        });
    }
}
