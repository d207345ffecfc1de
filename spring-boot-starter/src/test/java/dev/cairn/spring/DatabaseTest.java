package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.spring.Fixtures.Counter;
import dev.cairn.spring.Fixtures.Service;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

/** Cairn's transaction manager beside a database's. */
class DatabaseTest {
    @TempDir
    Path directory;

    private ApplicationContextRunner application() {
        return Fixtures.application(directory)
                .withConfiguration(AutoConfigurations.of(TransactionAutoConfiguration.class))
                .withBean(Service.class);
    }

    @ParameterizedTest
    @ValueSource(classes = {DataSourceTransactionManagerAutoConfiguration.class, OwnManager.class, LateManager.class})
    void theDatabaseKeepsPlainTransactions(Class<?> manager) {
        ApplicationContextRunner application =
                application().withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class));
        (manager == OwnManager.class
                        ? application.withUserConfiguration(manager)
                        : application.withConfiguration(AutoConfigurations.of(manager)))
                .run(context -> {
                    Service service = context.getBean(Service.class);
                    JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
                    jdbc.execute("create table jobs (id int)");
                    service.plain(() -> jdbc.update("insert into jobs values (1)"));
                    assertThatThrownBy(() -> service.plain(() -> {
                                jdbc.update("insert into jobs values (2)");
                                throw new IllegalStateException("work failed");
                            }))
                            .hasMessage("work failed");
                    assertThat(context.getBean(PlatformTransactionManager.class))
                            .isInstanceOf(DataSourceTransactionManager.class);
                    if (manager != LateManager.class) {
                        assertThat(context.getBean(TransactionTemplate.class).getTransactionManager())
                                .isInstanceOf(DataSourceTransactionManager.class);
                    }
                    assertThat(directory).isEmptyDirectory();

                    service.plain(() -> service.checkpoint(() -> jdbc.update("insert into jobs values (3)")));
                    service.checkpoint(() -> service.plain(() -> jdbc.update("insert into jobs values (4)")));
                    assertThat(jdbc.queryForList("select id from jobs", Integer.class))
                            .containsExactly(1, 3, 4);
                    assertThat(Fixtures.plain(directory).checkpoints()).hasSize(2);
                });
    }

    private ApplicationContextRunner withDatabase() {
        return application()
                .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withUserConfiguration(OwnManager.class);
    }

    @Test
    void readOnlyIsThatOfTheRunsTransaction() {
        withDatabase().withBean(Counter.class).run(context -> {
            Service service = context.getBean(Service.class);
            Counter counter = context.getBean(Counter.class);
            assertThatThrownBy(() -> service.readOnly(() -> service.plain(counter::increment)))
                    .hasMessageContaining("cannot join a read-only transaction");
            service.checkpoint(() -> service.plainReadOnly(counter::increment));
            assertThat(Fixtures.counts(directory)).containsExactly(1L);
        });
    }

    @Test
    void afterCommitListenersFollowTheDatabase() {
        withDatabase().withBean(AfterCommit.class).run(context -> {
            Service service = context.getBean(Service.class);
            List<String> heard = context.getBean(AfterCommit.class).heard;
            Service.Work inner = () -> service.checkpoint(() -> service.plain(() -> context.publishEvent("inner")));
            assertThatThrownBy(() -> service.plain(() -> {
                        inner.run();
                        throw new IllegalStateException("work failed");
                    }))
                    .hasMessage("work failed");
            assertThat(heard).isEmpty();
            service.plain(() -> {
                context.publishEvent("outer");
                inner.run();
                assertThat(heard).isEmpty();
            });
            assertThat(heard).containsExactly("outer", "inner");
        });
    }

    static class AfterCommit {
        final List<String> heard = new ArrayList<>();

        @TransactionalEventListener
        void hear(String event) {
            heard.add(event);
        }
    }

    @Test
    void aloneItIsInjectedByType() {
        application().withBean(NeedsManager.class).run(context -> {
            assertThat(context.getBean(NeedsManager.class).manager())
                    .isSameAs(context.getBean("cairnTransactionManager"));
            context.getBean(Service.class).plain(() -> {});
            context.getBean(TransactionTemplate.class).executeWithoutResult(status -> {});
            assertThat(Fixtures.plain(directory).checkpoints()).hasSize(2);
        });
    }

    record NeedsManager(PlatformTransactionManager manager) {}

    @Configuration(proxyBeanMethods = false)
    static class OwnManager {
        @Bean
        PlatformTransactionManager databaseManager(DataSource source) {
            return new DataSourceTransactionManager(source);
        }
    }

    /** Another library's, which comes after Cairn's and backs off for any other. */
    @AutoConfiguration(after = CairnTransactionAutoConfiguration.class)
    static class LateManager {
        @Bean
        @ConditionalOnMissingBean(TransactionManager.class)
        PlatformTransactionManager lateManager(DataSource source) {
            return new DataSourceTransactionManager(source);
        }
    }
}
