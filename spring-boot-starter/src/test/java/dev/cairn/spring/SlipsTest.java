package dev.cairn.spring;

import static dev.cairn.spring.Fixtures.application;
import static dev.cairn.spring.Fixtures.commit;
import static dev.cairn.spring.Fixtures.counts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.CairnException;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.spring.Fixtures.Counter;
import dev.cairn.spring.Fixtures.Service;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;

/** The session's slips, as an application meets them. */
@ExtendWith(OutputCaptureExtension.class)
class SlipsTest {
    @TempDir
    Path directory;

    private ApplicationContextRunner strict() {
        return application(directory).withBean(Service.class).withPropertyValues("cairn.strict=true");
    }

    private static void commitWithoutLoading(ApplicationContext context) throws Exception {
        try (CairnRun run = context.getBean(CairnRuns.class).open("job")) {
            run.session().persist(new Counter());
            context.getBean(Service.class).checkpoint(() -> {});
        }
    }

    @Test
    void aRunThatCommitsWithoutLoadingIsWarnedOrRefused(CapturedOutput output) {
        commit(directory.resolve("job"), 7);
        strict().withPropertyValues("cairn.allow.fresh-start=")
                .run(context ->
                        assertThatThrownBy(() -> commitWithoutLoading(context)).isInstanceOf(CairnException.class));
        assertThat(counts(directory.resolve("job"))).containsExactly(7L);
        application(directory).withBean(Service.class).run(SlipsTest::commitWithoutLoading);
        assertThat(counts(directory.resolve("job"))).containsExactly(7L, 0L);
        assertThat(output).containsOnlyOnce("FRESH_START");
    }

    @ParameterizedTest
    @ValueSource(strings = {"fresh-start=everywhere", "FRESH_START=/", "fresh-start[0]=everywhere"})
    void aSlipIsAllowedEverywhere(String property, CapturedOutput output) {
        commit(directory.resolve("job"), 7);
        strict().withPropertyValues("cairn.allow." + property).run(SlipsTest::commitWithoutLoading);
        assertThat(counts(directory.resolve("job"))).containsExactly(7L, 0L);
        assertThat(output).doesNotContain("WARN");
    }

    @Test
    void aTransactionMayLoadWhatWasPersistedBeforeIt() {
        commit(directory, 7);
        strict().run(context -> {
            Session session = context.getBean(Session.class);
            session.persist(new Counter());
            context.getBean(Service.class).checkpoint(session::load);
        });
        assertThat(counts(directory)).containsExactly(7L, 7L);
    }

    @Test
    void emptyCommitsFromTheFirstOnGiveOneWarning(CapturedOutput output) {
        application(directory).withBean(Service.class).run(context -> {
            context.getBean(Service.class).checkpoint(() -> {});
            context.getBean(Service.class).checkpoint(() -> {});
        });
        assertThat(output).containsOnlyOnce("WARN");
    }

    @Test
    void strictRefusesAnEmptyCommitAtAnyTime() {
        strict().run(context -> {
            Service service = context.getBean(Service.class);
            assertThatThrownBy(() -> service.checkpoint(() -> {})).hasMessageContaining("Persist");
            service.checkpoint(() -> context.getBean(Session.class).write("/cells", Rows.of(1), new int[1]));
            assertThatThrownBy(() -> service.checkpoint(() -> {})).hasMessageContaining("Persist");
            assertThat(context.getBean(CairnRuns.class).checkpoints("")).hasSize(1);
        });
    }

    @Test
    void aMistakeInAllowStopsTheStart() {
        for (String value : new String[] {"true", "/a//b"}) {
            assertThat(ConfigurationTest.failureOf(strict().withPropertyValues("cairn.allow.dropped-state=" + value))
                            .getDescription())
                    .contains("cairn.allow is not valid", value);
        }
        strict().withPropertyValues("cairn.allow.droped-state=/a")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("droped-state"));
    }

    @Test
    void closingARunDoesNotHideItsUncommittedWork(CapturedOutput output) {
        application(directory).run(context -> {
            CairnRuns runs = context.getBean(CairnRuns.class);
            try (CairnRun run = runs.open("job")) {
                run.session().begin();
                run.session().write("/cells", Rows.of(1), new int[1]);
            }
            runs.open("job").close();
            assertThat(output).containsOnlyOnce("UNCOMMITTED_WORK");
        });
    }

    @Test
    void norDoesTheShutdown(CapturedOutput output) {
        application(directory).run(context -> {
            context.getBean(Session.class).begin();
            context.getBean(Session.class).write("/cells", Rows.of(1), new int[1]);
        });
        assertThat(output).containsOnlyOnce("UNCOMMITTED_WORK");
    }

    @Test
    void reloadGoesBackInANamedRun() {
        strict().run(context -> {
            try (CairnRun run = context.getBean(CairnRuns.class).open("job")) {
                Counter state = new Counter();
                run.session().persist(state);
                assertThat(run.session().reload()).isEmpty();
                context.getBean(Service.class).checkpoint(state::increment);
                for (Session session : new Session[] {run.session(), context.getBean(Session.class)}) {
                    state.count = 9;
                    assertThat(session.reload()).isPresent();
                    assertThat(state.count).isEqualTo(1);
                }
            }
        });
    }
}
