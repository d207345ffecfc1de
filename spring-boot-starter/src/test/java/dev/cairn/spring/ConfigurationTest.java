package dev.cairn.spring;

import static dev.cairn.spring.Fixtures.application;
import static dev.cairn.spring.Fixtures.commit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitListener;
import dev.cairn.api.CommitReport;
import dev.cairn.api.Compression;
import dev.cairn.api.Due;
import dev.cairn.api.ProgressListener;
import dev.cairn.api.RestartListener;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.StorageException;
import dev.cairn.api.WarningListener;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.spring.Fixtures.Counter;
import dev.cairn.spring.Fixtures.Events;
import jakarta.annotation.Priority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;

class ConfigurationTest {
    @TempDir
    Path directory;

    @Test
    void aDirectoryIsEnough() {
        Path fresh = directory.resolve("a/b");
        application(fresh).run(context -> {
            assertThat(context)
                    .hasSingleBean(Session.class)
                    .hasSingleBean(CairnRuns.class)
                    .hasBean("cairnTransactionManager");
            assertThat(context).doesNotHaveBean(Watcher.class);
            assertThat(fresh).isEmptyDirectory();
            assertThat(commit(context.getBean(SessionFactory.class), 1).path()).hasParent(fresh);
        });
    }

    @Test
    void propertiesReachTheBuilder() {
        application(directory)
                .withPropertyValues(
                        "cairn.keep-last=1",
                        "cairn.keep-every=2",
                        "cairn.alignment=1MB",
                        "cairn.trace=" + directory.resolve("traces"),
                        "cairn.compression=deflate:2",
                        "cairn.compression-by-path[/raw]=none",
                        "cairn.due.before=2001-01-01T00:00:00Z")
                .run(context -> {
                    Session session = context.getBean(Session.class);
                    for (int i = 0; i < 5; i++) {
                        session.begin();
                        session.write("/packed", Rows.of(1000), new double[1000]);
                        session.write("/raw", Rows.of(1000), new double[1000]);
                        session.commit();
                    }
                    List<Checkpoint> kept =
                            context.getBean(SessionFactory.class).checkpoints();
                    assertThat(kept).extracting(Checkpoint::sequence).containsExactly(2L, 4L, 5L);
                    assertThat(Files.size(kept.get(0).path())).isGreaterThan(1 << 20);
                    assertThat(directory.resolve("traces/commit-000005.json")).exists();
                    try (CheckpointReader reader = Cairn.open(kept.get(0).path())) {
                        assertThat(reader.compression("/packed")).isEqualTo(Compression.deflate(2));
                        assertThat(reader.compression("/raw")).isEqualTo(Compression.NONE);
                    }
                    assertThat(session.checkpointDue()).isEqualTo(Due.CHECKPOINT_AND_STOP);
                });
    }

    @ParameterizedTest
    @CsvSource({
        "keep-last,0",
        "keep-every,-1",
        "timeout,0s",
        "alignment,3B",
        "lock-timeout,0",
        "directory,''",
        "compression,lzma",
        "threads,0",
        "compression-threads,0",
        "due.every,0",
        "watch.interval,0",
        "health.max-age,-1s"
    })
    void anInvalidPropertyStopsTheStart(String property, String value) {
        FailureAnalysis analysis =
                failureOf(application(directory).withPropertyValues("cairn." + property + "=" + value));
        assertThat(analysis.getDescription()).startsWith("cairn." + property + " is not valid");
        assertThat(analysis.getAction()).contains("cairn." + property);
    }

    @Test
    void aMissingOrUnusableDirectoryStopsTheStart() throws IOException {
        assertThat(failureOf(application()).getAction()).startsWith("Set cairn.directory");
        Path file = Files.createFile(directory.resolve("file"));
        assertThat(failureOf(application(file)).getDescription()).endsWith(file + " is not a directory");
        assertThat(failureOf(application().withPropertyValues("cairn.watch.directories=" + file))
                        .getDescription())
                .contains("cannot watch " + file);
    }

    @Test
    void aMappingMistakeStopsTheStartWhateverTheThreadsClassLoader() {
        ApplicationContextRunner broken = inPackage("dev.cairn.spring.broken").withInitializer(context -> {
            context.setClassLoader(getClass().getClassLoader());
            Thread.currentThread().setContextClassLoader(new FilteredClassLoader("dev.cairn.spring.broken"));
        });
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try {
            assertThat(failureOf(broken).getDescription()).contains("Misdeclared", "notAnArray");
            broken.withPropertyValues("cairn.scan=")
                    .run(context -> assertThat(context).hasNotFailed());
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    @Test
    void onlyAPackageThatWasTypedMustHaveMappedClasses() {
        inPackage("org.slf4j").run(context -> assertThat(context).hasNotFailed());
        assertThat(failureOf(application(directory).withPropertyValues("cairn.scan=org.slf4j"))
                        .getDescription())
                .contains("has no class");
    }

    @Test
    void disabledConfiguresNothing() {
        application(directory.resolve("unused"))
                .withPropertyValues("cairn.enabled=false", "cairn.watch.directories=" + directory, "cairn.keep-last=0")
                .run(context -> assertThat(context.getBeanDefinitionNames())
                        .noneMatch(name -> name.contains("cairn") || name.contains("ransaction")));
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void theApplicationsOwnFactoryWins() {
        SessionFactory own = Fixtures.plain(directory);
        application()
                .withBean(SessionFactory.class, () -> own)
                .withBean(Counter.class)
                .run(context -> {
                    assertThat(context).getBean(SessionFactory.class).isSameAs(own);
                    context.getBean(Counter.class).increment();
                    assertThat(Fixtures.counts(directory)).containsExactly(1L);
                });
    }

    @Test
    void listenersLayersAndCustomizersAreUsedInSpringsOrder() {
        application(directory)
                .withUserConfiguration(Contributions.class)
                .withBean(Prioritised.class)
                .run(context -> {
                    SessionFactory run = context.getBean(SessionFactory.class).forRun("job");
                    commit(run, 1);
                    commit(run, 2);
                    assertThat(context.getBean(Contributions.class).heard)
                            .containsSubsequence("lower", "upper", "first", "second", "third", "customized")
                            .contains("progress", "restored");
                    Files.writeString(directory.resolve("job/checkpoint-000009.h5"), "damaged");
                    assertThat(run.checkpoints()).hasSize(1);
                    assertThat(context.getBean(Contributions.class).heard).contains("warned");
                });
    }

    @Test
    void eventsComeOnceAndNameTheirRun() {
        application(directory)
                .withBean(Events.class)
                .withBean(Fixtures.Faults.class)
                .run(context -> {
                    SessionFactory factory = context.getBean(SessionFactory.class);
                    for (SessionFactory each : List.of(factory, factory.forRun("job"))) {
                        Ranks.threads(3, world -> {
                            try (Session session = each.openSession(world)) {
                                session.persist(new Counter());
                                session.begin();
                                session.commitAsync().join();
                                session.load();
                            }
                        });
                    }
                    context.getBean(Fixtures.Faults.class).full = true;
                    Ranks.threads(3, world -> {
                        try (Session session = factory.forRun("other").openSession(world)) {
                            session.begin();
                            assertThatThrownBy(session::commit).isInstanceOf(StorageException.class);
                        }
                    });
                    Events events = context.getBean(Events.class);
                    assertThat(events.of(CheckpointCommittedEvent.class))
                            .extracting(CheckpointEvent::run)
                            .containsExactly("", "job");
                    assertThat(events.of(CheckpointRestoredEvent.class))
                            .extracting(CheckpointEvent::run)
                            .containsExactly("", "job");
                    assertThat(events.of(CheckpointFailedEvent.class))
                            .extracting(CheckpointEvent::run)
                            .containsExactly("other");
                });
    }

    private ApplicationContextRunner inPackage(String name) {
        return application(directory)
                .withInitializer(context ->
                        AutoConfigurationPackages.register((BeanDefinitionRegistry) context.getBeanFactory(), name));
    }

    static FailureAnalysis failureOf(ApplicationContextRunner application) {
        AtomicReference<FailureAnalysis> analysis = new AtomicReference<>();
        application.run(context -> {
            assertThat(context).hasFailed();
            analysis.set(new StartupException.Analyzer().analyze(context.getStartupFailure()));
            assertThat(analysis.get())
                    .as("the analysis of %s", context.getStartupFailure())
                    .isNotNull();
        });
        return analysis.get();
    }

    @Priority(2)
    record Prioritised(Contributions contributions) implements CommitListener {
        @Override
        public void committed(int rank, CommitReport report) {
            contributions.heard.add("second");
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Contributions {
        final List<String> heard = new CopyOnWriteArrayList<>();

        @Bean
        @Order(3)
        CommitListener third(CairnRuns runs) {
            return (rank, report) -> heard.add(runs.names().contains("job") ? "third" : "lost");
        }

        @Bean
        @Order(1)
        CommitListener first() {
            return (rank, report) -> heard.add("first");
        }

        @Bean
        @Order(2)
        StorageLayer upper() {
            return layer("upper");
        }

        @Bean
        @Order(1)
        StorageLayer lower() {
            return layer("lower");
        }

        @Bean
        RestartListener restarts() {
            return (rank, report) -> heard.add("restored");
        }

        @Bean
        ProgressListener progress() {
            return progress -> heard.add("progress");
        }

        @Bean
        WarningListener warnings() {
            return (rank, message) -> heard.add("warned");
        }

        @Bean
        CairnBuilderCustomizer customizer() {
            return builder -> builder.keepLast(1).onCommit((rank, report) -> heard.add("customized"));
        }

        private StorageLayer layer(String name) {
            return (below, rank) -> {
                heard.add(name);
                return below;
            };
        }
    }
}
