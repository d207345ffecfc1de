package dev.cairn.spring;

import static dev.cairn.spring.Fixtures.application;
import static dev.cairn.spring.Fixtures.commit;
import static dev.cairn.spring.Fixtures.counts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.session.Cairn;
import dev.cairn.spring.Fixtures.Counter;
import dev.cairn.spring.Fixtures.Service;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

class CheckpointedBeansTest {
    @TempDir
    Path directory;

    private ApplicationContextRunner saving() {
        return application(directory)
                .withPropertyValues("cairn.checkpoint-on-shutdown=true")
                .withBean(Counter.class)
                .withBean(Service.class);
    }

    private static Counter target(ApplicationContext context) {
        return (Counter) ProxyTargets.targetOf(context.getBean(Counter.class));
    }

    @Test
    void aProxiedBeanIsRestoredBeforeWorkStartsAndSavedAfterItStops() {
        commit(directory, 7);
        saving().withBean(Worker.class).run(context -> {
            assertThat(AopUtils.isCglibProxy(context.getBean(Counter.class))).isTrue();
            assertThat(context.getBean(Worker.class).countAtStart).isEqualTo(7);
        });
        assertThat(counts(directory)).containsExactly(7L, 100L);
    }

    @Test
    void nothingIsSavedUnlessAskedOrForAMereStop() {
        application(directory).withBean(Counter.class).run(context -> target(context).count++);
        saving().run(context -> {
            target(context).count = 3;
            context.stop();
            context.start();
            assertThat(counts(directory)).isEmpty();
        });
        assertThat(counts(directory)).containsExactly(3L);
    }

    @Test
    void lazyBeansAreRestoredAndScopedOnesAreLeftAlone() {
        commit(directory, 7);
        application(directory).withUserConfiguration(Scopes.class).run(context -> {
            context.getBean(Counter.class).increment();
            try (CheckpointReader reader = Cairn.open(directory.resolve("checkpoint-000002.h5"))) {
                assertThat(reader.groups()).containsExactly("/counter");
            }
            assertThat(counts(directory)).containsExactly(7L, 8L);
            assertThatThrownBy(() -> context.getBean("disguised")).hasMessageContaining("make it eager");
        });
    }

    @Test
    void aBeanThatIsDeclaredAsAnotherTypeIsRestored() {
        commit(directory, 7);
        application(directory)
                .withBean("state", Object.class, Counter::new)
                .run(context ->
                        assertThat(((Counter) context.getBean("state")).count()).isEqualTo(7));
    }

    @Test
    void aCheckpointThatDoesNotFitStopsTheStart() {
        commit(directory, 7);
        assertThat(ConfigurationTest.failureOf(saving().withBean("extra", Extra.class))
                        .getDescription())
                .contains("cannot restore the beans", "/extra");
        assertThat(counts(directory)).containsExactly(7L);
    }

    @Test
    void aTransactionBeforeTheRestoreIsRefused() {
        commit(directory, 7);
        saving().withBean(Hasty.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("before the @Checkpointed beans are restored"));
        assertThat(counts(directory)).containsExactly(7L);
    }

    @Test
    void halfDoneWorkIsNotSaved() {
        Service.Work failing = () -> {
            throw new IllegalStateException();
        };
        saving().run(context -> context.getBean(Session.class).begin());
        saving().run(context ->
                catchThrowable(() -> context.getBean(Service.class).checkpoint(failing)));
        CountDownLatch inside = new CountDownLatch(1);
        CompletableFuture<Boolean> shutDown = new CompletableFuture<>();
        List<CompletableFuture<Throwable>> work = new ArrayList<>();
        saving().withPropertyValues("cairn.lock-timeout=20ms").run(context -> {
            Service service = context.getBean(Service.class);
            work.add(CompletableFuture.supplyAsync(() -> catchThrowable(() -> service.checkpoint(() -> {
                inside.countDown();
                shutDown.join();
            }))));
            inside.await();
        });
        assertThat(counts(directory)).isEmpty();
        shutDown.complete(true);
        assertThat(work.get(0).join()).isNull();
        assertThat(counts(directory))
                .as("the transaction that outlasted the shutdown")
                .hasSize(1);

        saving().run(context -> {
            catchThrowable(() -> context.getBean(Service.class).checkpoint(failing));
            context.getBean(Session.class).load();
        });
        assertThat(counts(directory)).as("a load makes the objects whole again").hasSize(2);
    }

    @Test
    void aFailedImportSavesNothing() {
        saving().run(context -> assertThatThrownBy(
                        () -> context.getBean(Session.class).importFrom(directory.resolve("absent.h5")))
                .hasMessageContaining("absent.h5"));
        assertThat(counts(directory)).isEmpty();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aShutdownLosesNoObject(CapturedOutput output) {
        ApplicationContextRunner keepingOne = saving().withPropertyValues("cairn.keep-last=1");
        keepingOne.run(context -> context.getBean(Session.class).persist(new Patch()));
        keepingOne.run(context -> {});
        keepingOne.run(context -> context.getBean(Session.class).persist(new Patch()));
        assertThat(sequences()).containsExactly(1L);
        assertThat(output).contains("would lose /patch/7 and 2 more");

        keepingOne.run(context -> context.getBean(Session.class).load(Patch.class));
        keepingOne.run(context -> {
            context.getBean(Session.class).persist(new Patch());
            context.getBean(Session.class).load();
            context.getBean(Counter.class).increment();
        });
        assertThat(sequences()).containsExactly(4L);
    }

    @Test
    void aShutdownLosesNoWrittenArray() {
        saving().run(context -> context.getBean(Service.class)
                .checkpoint(() -> context.getBean(Session.class).write("/output/cells", Rows.of(1), new int[1])));
        saving().run(context -> {});
        assertThat(sequences()).containsExactly(1L);
        saving().run(context -> context.getBean(Counter.class).increment());
        assertThat(sequences()).containsExactly(1L, 2L, 3L);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anArrayWrittenBesideTheMembersOfABeanIsKeptToo(CapturedOutput output) {
        ApplicationContextRunner keepingOne = saving().withPropertyValues("cairn.keep-last=1");
        keepingOne.run(context -> context.getBean(Service.class)
                .checkpoint(() -> context.getBean(Session.class).write("counter/cells", Rows.of(1), new int[1])));
        assertThat(sequences()).containsExactly(1L);
        keepingOne.run(context -> {});
        assertThat(sequences())
                .as("after a restart it is pinned, as a dropped member is")
                .containsExactly(1L, 2L);
        assertThat(output).contains("would lose /counter/cells", "pins checkpoint-000001.h5");
    }

    private List<Long> sequences() {
        return Fixtures.plain(directory).checkpoints().stream()
                .map(Checkpoint::sequence)
                .toList();
    }

    @Test
    void anApplicationThatOnlyWatchesCannotHaveThem() {
        assertThat(ConfigurationTest.failureOf(application()
                                .withPropertyValues("cairn.watch.directories=" + directory)
                                .withBean("counter", Counter.class))
                        .getDescription())
                .contains("no directory", "[counter]");
    }

    @Test
    void aFailedStartSavesNothing() {
        saving().withBean(SmartLifecycle.class, () -> new Worker(new Counter()) {
                    @Override
                    public void start() {
                        throw new IllegalStateException("port in use");
                    }
                })
                .run(context -> assertThat(context).hasFailed());

        assertThatThrownBy(() -> runWith(context -> {
                    throw new IllegalStateException("runner failed");
                }))
                .hasMessage("runner failed");
        assertThatThrownBy(() -> runWith(context -> context.addApplicationListener(new FailsWhenReady())))
                .hasMessage("not ready");
        runWith(context -> CompletableFuture.runAsync(context::close).join());
        assertThat(counts(directory)).isEmpty();

        runWith(context -> target(context).count = 5);
        assertThat(counts(directory)).containsExactly(5L);
    }

    private void runWith(Consumer<ConfigurableApplicationContext> runner) {
        new SpringApplicationBuilder(Whole.class)
                .registerShutdownHook(false)
                .web(WebApplicationType.NONE)
                .initializers((GenericApplicationContext context) ->
                        context.registerBean(ApplicationRunner.class, () -> arguments -> runner.accept(context)))
                .run(
                        "--cairn.directory=" + directory,
                        "--cairn.checkpoint-on-shutdown=true",
                        "--spring.main.lazy-initialization=true")
                .close();
    }

    @ImportAutoConfiguration(CairnAutoConfiguration.class)
    @Import(Counter.class)
    static class Whole {}

    @Checkpointed("extra")
    static class Extra {
        @Attribute
        int value;
    }

    @Checkpointed("patch")
    static class Patch {
        @Id
        int id = 7;

        @Decomposition
        Block block = Block.of(new long[] {2}, new long[] {0}, new long[] {2});

        @FieldArray
        @Axes("x")
        double[] density = new double[2];

        @FieldArray(name = "T")
        double[] temperature = new double[2];

        @PerPiece
        long seed;
    }

    @Order(Ordered.HIGHEST_PRECEDENCE)
    static class FailsWhenReady implements ApplicationListener<ApplicationReadyEvent> {
        @Override
        public void onApplicationEvent(ApplicationReadyEvent event) {
            throw new IllegalStateException("not ready");
        }
    }

    static class Hasty {
        Hasty(Service service) throws Exception {
            service.checkpoint(() -> {});
        }
    }

    /** Stands for a web server or a listener container, in a very early phase. */
    static class Worker implements SmartLifecycle {
        private final Counter counter;
        long countAtStart = -1;

        Worker(Counter counter) {
            this.counter = counter;
        }

        @Override
        public void start() {
            countAtStart = counter.count();
        }

        @Override
        public void stop() {
            ((Counter) ProxyTargets.targetOf(counter)).count = 100;
        }

        @Override
        public boolean isRunning() {
            return countAtStart >= 0;
        }

        @Override
        public int getPhase() {
            return Integer.MIN_VALUE + 1;
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Scopes {
        @Bean
        @Lazy
        Counter lazy() {
            return new Counter();
        }

        @Bean
        @Scope("prototype")
        Extra prototype() {
            return new Extra();
        }

        @Bean
        @Scope(value = "request", proxyMode = ScopedProxyMode.TARGET_CLASS)
        Extra perRequest() {
            return new Extra();
        }

        @Bean
        @Lazy
        Object disguised() {
            return new Extra();
        }
    }

    record Sale(long id, LocalDate due) {}

    @Checkpointed("book")
    static class Book {
        @Table(key = "id")
        final List<Sale> orders = new ArrayList<>();
    }

    @Test
    void aTableOfABeanAndBoundStateSurviveARedeploy() {
        ApplicationContextRunner shop = saving().withPropertyValues("cairn.strict=true")
                .withBean(Book.class)
                .withBean(
                        CairnBuilderCustomizer.class,
                        () -> builder -> builder.converter(
                                LocalDate.class, String.class, LocalDate::toString, LocalDate::parse));
        for (long start = 0; start < 3; start++) {
            long earlier = start;
            shop.run(context -> {
                List<Sale> orders = context.getBean(Book.class).orders;
                Session session = context.getBean(Session.class);
                long[] starts = {0};
                session.bindValue("starts", long.class, () -> starts[0], value -> starts[0] = value);
                if (session.restoredFrom().isPresent()) {
                    session.load();
                }
                assertThat(starts[0]++).isEqualTo(earlier);
                assertThat(orders)
                        .isEqualTo(LongStream.range(0, earlier)
                                .mapToObj(id -> new Sale(id, LocalDate.EPOCH))
                                .toList());
                orders.add(new Sale(earlier, LocalDate.EPOCH));
            });
        }
        shop.run(context -> assertThat(context.getBean(Book.class).orders).hasSize(3));
        assertThat(counts(directory))
                .as("a shutdown that would lose the bound value commits nothing")
                .hasSize(3);
    }
}
