package dev.cairn.spring;

import static dev.cairn.spring.Fixtures.application;
import static dev.cairn.spring.Fixtures.counts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.CairnException;
import dev.cairn.api.Session;
import dev.cairn.spring.Fixtures.Counter;
import dev.cairn.spring.Fixtures.Events;
import dev.cairn.spring.Fixtures.Faults;
import dev.cairn.spring.Fixtures.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;

/** The checkpoint on shutdown is written whenever that is safe. */
@ExtendWith(OutputCaptureExtension.class)
class ShutdownTest {
    @TempDir
    Path directory;

    private ApplicationContextRunner saving(Class<?> bean, String... properties) {
        return application(directory)
                .withPropertyValues("cairn.checkpoint-on-shutdown=true", "cairn.keep-last=1")
                .withPropertyValues(properties)
                .withBean(bean);
    }

    private static Counter counter(ApplicationContext context) {
        return (Counter) ProxyTargets.targetOf(context.getBean(Counter.class));
    }

    @Test
    void aRenameLosesNothing(CapturedOutput output) {
        saving(Original.class).run(context -> context.getBean(Original.class).cells[0] = 5);
        for (int start = 0; start < 2; start++) {
            saving(Renamed.class, "cairn.strict=true").run(context -> context.getBean(Renamed.class).count++);
        }
        saving(Renamed.class)
                .run(context ->
                        assertThat(context.getBean(Renamed.class).values).containsExactly(5));
        assertThat(counts(directory)).containsExactly(2L);
        assertThat(output).containsOnlyOnce("WARN").contains("former name");
    }

    @Test
    void aDroppedMemberIsPinnedAndToldOfOnce(CapturedOutput output) {
        saving(Original.class).run(context -> {});
        for (int start = 0; start < 2; start++) {
            saving(Counter.class).run(context -> counter(context).count++);
        }
        assertThat(counts(directory)).containsExactly(0L, 2L);
        assertThat(output.getAll().lines().filter(line -> line.contains("WARN")))
                .singleElement()
                .asString()
                .contains("/counter/cells");
    }

    @Test
    void underStrictADroppedMemberMustBeAllowed() {
        saving(Original.class).run(context -> {});
        assertThat(ConfigurationTest.failureOf(saving(Counter.class, "cairn.strict=true")))
                .satisfies(failure -> {
                    assertThat(failure.getDescription()).contains("/counter/cells");
                    assertThat(failure.getAction()).contains("cairn.allow");
                });
        saving(Counter.class, "cairn.strict=true", "cairn.allow.dropped-state=/other,/counter/cells")
                .run(context -> counter(context).count++);
        assertThat(counts(directory)).containsExactly(1L);
    }

    @Test
    void aDroppedObjectCanBeGivenUp(CapturedOutput output) {
        saving(Counter.class).withBean(CheckpointedBeansTest.Patch.class).run(context -> {});
        saving(Counter.class).run(context -> counter(context).count++);
        assertThat(counts(directory)).containsExactly(0L);
        assertThat(output).contains("cairn.allow.dropped-state=/patch/7");
        saving(Counter.class, "cairn.allow.dropped-state=/patch/*").run(context -> counter(context).count++);
        assertThat(counts(directory)).containsExactly(1L);
    }

    @Test
    void aReloadMakesTheObjectsWholeAgain() {
        saving(Counter.class, "cairn.strict=true").withBean(Service.class).run(context -> {
            context.getBean(Counter.class).increment();
            assertThatThrownBy(() -> context.getBean(Service.class).checkpoint(() -> {
                        counter(context).count = 50;
                        throw new IllegalStateException("work failed");
                    }))
                    .hasMessage("work failed");
            context.getBean(Session.class).reload();
            counter(context).count++;
        });
        assertThat(counts(directory)).containsExactly(2L);
    }

    @Test
    void aRefusedLoadDoesNotPreventIt() {
        Fixtures.commit(directory, 7);
        saving(Counter.class, "cairn.strict=true").run(context -> {
            counter(context).count++;
            assertThatThrownBy(context.getBean(Session.class)::load).hasMessageContaining("reload()");
        });
        assertThat(counts(directory)).containsExactly(8L);
    }

    @Test
    void aContextThatWasStoppedFirstIsSaved() {
        saving(Counter.class).run(context -> {
            counter(context).count = 3;
            context.stop();
        });
        assertThat(counts(directory)).containsExactly(3L);
    }

    @Test
    void aRunWithoutObjectsGetsNoEmptyCheckpoint() {
        saving(Service.class).run(context -> context.getBean(Session.class).load());
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aFailureInTheBackgroundThatACommitThrowsDoesNotPreventIt() {
        afterFailureInBackground(context -> context.getBean(Counter.class).increment());
        assertThat(counts(directory)).containsExactly(2L);
    }

    @Test
    void aFailureInTheBackgroundThatALoadThrowsDoesNotPreventIt() {
        afterFailureInBackground(context -> context.getBean(Session.class).reload());
        assertThat(counts(directory)).containsExactly(1L);
    }

    private void afterFailureInBackground(Consumer<ApplicationContext> next) {
        saving(Counter.class, "cairn.async=true")
                .withBean(Faults.class)
                .withBean(Events.class)
                .run(context -> {
                    Faults faults = context.getBean(Faults.class);
                    faults.mayPublish = CompletableFuture.failedFuture(new IOException("Input/output error"));
                    context.getBean(Counter.class).increment();
                    await().until(() -> !context.getBean(Events.class)
                            .of(CheckpointFailedEvent.class)
                            .isEmpty());
                    faults.mayPublish = CompletableFuture.completedFuture(true);
                    assertThatThrownBy(() -> next.accept(context)).isInstanceOf(CairnException.class);
                });
    }

    @Checkpointed("counter")
    static class Original {
        @Attribute
        long count;

        @FieldArray
        int[] cells = new int[1];
    }

    @Checkpointed("counter")
    static class Renamed {
        @Attribute
        long count;

        @FieldArray(formerly = "cells")
        int[] values = new int[1];
    }
}
