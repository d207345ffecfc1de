package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.spring.Fixtures.Counter;
import dev.cairn.spring.Fixtures.Service.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.RollbackOn;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Methods on which transaction annotations of several kinds bear. */
@ExtendWith(OutputCaptureExtension.class)
class MixedAnnotationsTest {
    @TempDir
    Path directory;

    private ApplicationContextRunner alone() {
        return Fixtures.application(directory).withBean(Counter.class);
    }

    private ApplicationContextRunner withDatabase() {
        return alone().withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withUserConfiguration(DatabaseTest.OwnManager.class);
    }

    @ParameterizedTest
    @ValueSource(classes = {WithJakarta.class, WithSprings.class, BothOnClass.class, BothOnInterface.class})
    void annotationsSideBySideGiveBothTransactions(Class<? extends Job> type) {
        withDatabase().withBean(type).withPropertyValues("cairn.strict=true").run(context -> {
            Job job = context.getBean(Job.class);
            JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
            jdbc.execute("create table jobs (id int)");
            job.run(() -> jdbc.update("insert into jobs values (1)"));
            assertThatThrownBy(() -> job.run(() -> {
                        jdbc.update("insert into jobs values (2)");
                        throw new IllegalStateException("work failed");
                    }))
                    .hasMessage("work failed");
            assertThat(jdbc.queryForList("select id from jobs", Integer.class)).containsExactly(1);
            assertThat(Fixtures.counts(directory)).hasSize(1);

            assertThatThrownBy(
                            () -> job.run(() -> TransactionSynchronizationManager.registerSynchronization(new Veto())))
                    .hasMessage("the database refuses");
            assertThat(Fixtures.counts(directory))
                    .as("the checkpoint comes last")
                    .hasSize(1);
        });
    }

    @Test
    void theSecondTransactionKeepsTheApplicationsRollbackRule() {
        withDatabase()
                .withUserConfiguration(RollsBackAll.class)
                .withBean(WithJakarta.class)
                .run(context -> {
                    JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
                    jdbc.execute("create table jobs (id int)");
                    assertThatThrownBy(() -> context.getBean(Job.class).run(() -> {
                                jdbc.update("insert into jobs values (1)");
                                throw new IOException("checked");
                            }))
                            .hasMessage("checked");
                    assertThat(jdbc.queryForList("select id from jobs", Integer.class))
                            .isEmpty();
                });
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                JakartaOverClass.class,
                OverJakartaClass.class,
                JakartaUnderInterface.class,
                OverJakartaMethod.class
            })
    void anAnnotationThatHidesAnotherManagersIsToldOf(Class<?> type, CapturedOutput output) {
        assertToldOf(withDatabase(), type, output);
    }

    @ParameterizedTest
    @ValueSource(classes = {WithJakarta.class, WithSprings.class, JakartaOverClass.class, JakartaUnderReadOnly.class})
    void annotationsThatDisagreeAboutOneTransactionAreToldOf(Class<?> type, CapturedOutput output) {
        assertToldOf(alone(), type, output);
    }

    private static void assertToldOf(ApplicationContextRunner application, Class<?> type, CapturedOutput output) {
        String problem = type.getName() + ".run() follows @";
        application.withBean(type).run(context -> assertThat(context).hasNotFailed());
        assertThat(output).containsOnlyOnce(problem);
        assertThat(ConfigurationTest.failureOf(application.withBean(type).withPropertyValues("cairn.strict=true"))
                        .getDescription())
                .contains(problem, "Spring ignores @");
    }

    @Test
    void whatLosesNothingIsNotToldOf() {
        for (ApplicationContextRunner application : List.of(alone(), withDatabase())) {
            application
                    .withPropertyValues("cairn.strict=true")
                    .withBean(Agreeing.class)
                    .withBean(Overriding.class)
                    .withBean(Fixtures.Service.class)
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement(rollbackOn = RollbackOn.ALL_EXCEPTIONS, order = 0)
    static class RollsBackAll {}

    static class Veto implements TransactionSynchronization {
        @Override
        public void beforeCommit(boolean readOnly) {
            throw new IllegalStateException("the database refuses");
        }
    }

    interface Job {
        void run(Work work) throws Exception;
    }

    static class WithJakarta implements Job {
        @Override
        @CheckpointTransactional
        @jakarta.transaction.Transactional
        public void run(Work work) throws Exception {
            work.run();
        }
    }

    static class WithSprings implements Job {
        @Override
        @CheckpointTransactional
        @Transactional
        public void run(Work work) throws Exception {
            work.run();
        }
    }

    @CheckpointTransactional
    @jakarta.transaction.Transactional
    static class BothOnClass implements Job {
        @Override
        public void run(Work work) throws Exception {
            work.run();
        }
    }

    interface AnnotatedJob extends Job {
        @Override
        @CheckpointTransactional
        @jakarta.transaction.Transactional
        void run(Work work) throws Exception;
    }

    static class BothOnInterface implements AnnotatedJob {
        @Override
        public void run(Work work) throws Exception {
            work.run();
        }
    }

    @CheckpointTransactional
    static class JakartaOverClass {
        @jakarta.transaction.Transactional
        public void run() {}
    }

    @jakarta.transaction.Transactional
    static class OverJakartaClass {
        @CheckpointTransactional
        public void run() {}
    }

    interface Saving<T> {
        @CheckpointTransactional
        void run(T input);
    }

    static class JakartaUnderInterface implements Saving<String> {
        @Override
        @jakarta.transaction.Transactional
        public void run(String input) {}
    }

    static class JakartaBase {
        @jakarta.transaction.Transactional
        public void run() {}
    }

    static class OverJakartaMethod extends JakartaBase {
        @Override
        @CheckpointTransactional
        public void run() {}
    }

    interface Reading {
        @Transactional(readOnly = true)
        void run();
    }

    static class JakartaUnderReadOnly implements Reading {
        @Override
        @jakarta.transaction.Transactional
        public void run() {}
    }

    static class Agreeing {
        @Transactional
        @jakarta.transaction.Transactional
        public void run() {}
    }

    @CheckpointTransactional
    static class Overriding {
        @Transactional(readOnly = true)
        public void read() {}

        @CheckpointTransactional(noRollbackFor = Exception.class)
        public void run() {}
    }
}
