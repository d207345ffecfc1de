package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cairn.api.CheckpointReader;
import dev.cairn.api.SessionFactory;
import dev.cairn.examples.RankMain;
import dev.cairn.session.Cairn;
import dev.cairn.spring.Fixtures.Events;
import dev.cairn.testkit.Engine;
import dev.cairn.testkit.Job;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.EventListener;

class WatcherTest {
    @TempDir
    Path directory;

    private ApplicationContextRunner watching() {
        return Fixtures.application()
                .withPropertyValues("cairn.watch.directories=" + directory, "cairn.watch.interval=2ms")
                .withBean(Events.class);
    }

    /** Events come in order, so one for a last run shows that no other is on its way. */
    private List<CheckpointAppearedEvent> allEvents(ApplicationContext context) {
        Events events = context.getBean(Events.class);
        Fixtures.commit(directory.resolve("zz"), 1);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> events.all.stream().anyMatch(event -> event.run().equals("zz")));
        Fixtures.commit(directory.resolve("zzz"), 1);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> events.all.stream().anyMatch(event -> event.run().equals("zzz")));
        return events.of(CheckpointAppearedEvent.class).stream()
                .filter(event -> !event.run().startsWith("zz"))
                .toList();
    }

    @Test
    void eachCheckpointOfAnMpiJobHasOneEventAndIsCompleteByThen() {
        Engine.MPI.require();
        // With no check by the watcher, it is the writer's publication that makes the file complete.
        watching()
                .withPropertyValues("cairn.watch.verify=false")
                .withBean(Verifier.class)
                .run(context -> {
                    assertThat(context).doesNotHaveBean(SessionFactory.class);
                    Job.of(Engine.MPI, 2, RankMain.class)
                            .arguments(
                                    "heat",
                                    "--engine",
                                    "mpi",
                                    "--ranks",
                                    2,
                                    "--size",
                                    24,
                                    "--steps",
                                    60,
                                    "--keep",
                                    6,
                                    "--out",
                                    directory.resolve("heat"))
                            .run()
                            .successfulOutput();
                    List<CheckpointAppearedEvent> events = allEvents(context);
                    assertThat(events)
                            .extracting(event -> event.checkpoint().sequence())
                            .containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
                    assertThat(events).allSatisfy(event -> {
                        assertThat(event.run()).isEqualTo("heat");
                        assertThat(event.directory()).isEqualTo(directory);
                        assertThat(event.checkpoint().rankCount()).isEqualTo(2);
                    });
                    assertThat(context.getBean(Verifier.class).verified).containsAll(events);
                });
    }

    @Test
    void theApplicationsOwnCheckpointsAreNotAnothers() {
        watching().withPropertyValues("cairn.directory=" + directory).run(context -> {
            for (int i = 0; i < 5; i++) {
                Fixtures.commit(context.getBean(SessionFactory.class).forRun("ours"), i);
            }
            Fixtures.commit(directory.resolve("theirs"), 1);
            assertThat(allEvents(context)).extracting(CheckpointEvent::run).containsExactly("theirs");
        });
    }

    @Test
    void directoriesThatOverlapGiveOneEvent() {
        Path job = directory.resolve("job");
        Fixtures.commit(job, 1);
        Fixtures.commit(job, 2);
        watching()
                .withPropertyValues("cairn.watch.directories=" + directory + "," + job, "cairn.watch.existing=newest")
                .run(context -> {
                    Fixtures.commit(job, 3);
                    assertThat(allEvents(context))
                            .extracting(event -> event.checkpoint().sequence())
                            .containsExactly(2L, 3L);
                });
    }

    @Test
    void neitherAListenerThatThrowsNorAPauseEndsTheWatch() {
        watching().withBean(Thrower.class).run(context -> {
            Fixtures.commit(directory, 1);
            context.stop();
            Fixtures.commit(directory, 2);
            context.start();
            assertThat(allEvents(context))
                    .extracting(event -> event.checkpoint().sequence())
                    .containsExactly(1L, 2L);
        });
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("cairn-watcher")));
    }

    static class Verifier {
        final List<CheckpointAppearedEvent> verified = new CopyOnWriteArrayList<>();

        @EventListener
        void verify(CheckpointAppearedEvent event) {
            try (CheckpointReader reader = Cairn.open(event.checkpoint().path())) {
                reader.verify();
                verified.add(event);
            }
        }
    }

    static class Thrower {
        @EventListener
        void fail(CheckpointAppearedEvent event) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("listener failed");
        }
    }
}
