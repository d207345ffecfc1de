package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.CommitReport;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunSessionTest {
    @Test
    void noMethodOfSessionIsLeftToItsDefault() {
        assertThat(RunSession.class.getMethods())
                .extracting(Method::getDeclaringClass)
                .doesNotContain(Session.class);
    }

    @Test
    void anApplicationsOwnSessionNeedNotImplementTheMethodsThatHaveADefault(@TempDir Path directory) {
        SessionFactory real = Fixtures.plain(directory);
        SessionFactory wrapper = Forwarding.of(SessionFactory.class, "wrapper", call -> {
            Object result = call.on(real);
            return result instanceof Session session ? withoutDefaults(session) : result;
        });
        Fixtures.application()
                .withBean(SessionFactory.class, () -> wrapper)
                .withBean(Fixtures.Counter.class)
                .run(context -> {
                    context.getBean(Fixtures.Counter.class).increment();
                    context.getBean(Fixtures.Counter.class).increment();
                });
        assertThat(Fixtures.counts(directory)).startsWith(1L, 2L);
    }

    private static Session withoutDefaults(Session session) {
        return Forwarding.of(Session.class, "wrapper", call -> {
            if (call.method().isDefault()) {
                throw new UnsupportedOperationException(call.method().getName());
            }
            return call.on(session);
        });
    }

    @Test
    void theInjectedSessionAnswersForItsRun(@TempDir Path directory) {
        Fixtures.application(directory).withBean(Fixtures.Service.class).run(context -> {
            Session session = context.getBean(Session.class);
            context.getBean(Fixtures.Service.class)
                    .readOnly(() -> assertThat(session.inTransaction()).isTrue());
            assertThat(session.inTransaction()).isFalse();
            session.begin();
            session.tag("a", "b");
            assertThat(session.inTransaction()).isTrue();
            CompletableFuture<CommitReport> commit = session.commitAsync();
            session.awaitCommit();
            assertThat(context.getBean(SessionFactory.class).latest())
                    .contains(commit.getNow(null).checkpoint());
        });
    }
}
