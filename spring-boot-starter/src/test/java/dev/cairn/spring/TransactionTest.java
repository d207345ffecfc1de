package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.cairn.api.CairnException;
import dev.cairn.api.CommitReport;
import dev.cairn.api.ConflictException;
import dev.cairn.api.MappingException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.StorageException;
import dev.cairn.spring.Fixtures.Counter;
import dev.cairn.spring.Fixtures.Faults;
import dev.cairn.spring.Fixtures.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.HeuristicCompletionException;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.NestedTransactionNotSupportedException;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.TransactionSuspensionNotSupportedException;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionTest {
    @TempDir
    Path directory;

    private ApplicationContext context;
    private Service service;
    private Session session;
    private Counter counter;
    private CairnRuns runs;

    private void given(Service.Work test, String... properties) {
        Fixtures.application(directory)
                .withPropertyValues(properties)
                .withBean(Service.class)
                .withBean(Counter.class)
                .withBean(Faults.class)
                .withBean(Fixtures.Events.class)
                .run(started -> {
                    context = started;
                    service = started.getBean(Service.class);
                    session = started.getBean(Session.class);
                    counter = started.getBean(Counter.class);
                    runs = started.getBean(CairnRuns.class);
                    test.run();
                });
    }

    private List<Long> counts() {
        return Fixtures.counts(directory);
    }

    private static void fail() {
        throw new IllegalStateException("work failed");
    }

    private static <T> FutureTask<T> inThread(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    @Test
    void aReturnCommitsOnceAndAnExceptionRollsBack() {
        given(() -> {
            service.plain(() -> {
                counter.increment();
                counter.increment();
                session.tag("why", "test");
            });
            assertThatThrownBy(() -> service.plain(() -> {
                        counter.increment();
                        fail();
                    }))
                    .hasMessage("work failed");
            assertThat(counts()).containsExactly(2L);
            assertThat(session.load().orElseThrow().tags()).containsEntry("why", "test");
            assertThat(counter.count()).isEqualTo(2);
            context.getBean(TransactionTemplate.class).executeWithoutResult(status -> counter.increment());
            assertThat(counts()).containsExactly(2L, 3L);
        });
    }

    @Test
    void aCheckedExceptionCommitsOnlyUnderSpringsOwnAnnotation() {
        given(() -> {
            Service.Work work = () -> {
                throw new IOException("checked");
            };
            assertThatThrownBy(() -> service.checkpoint(work)).hasMessage("checked");
            assertThat(counts()).isEmpty();
            assertThatThrownBy(() -> service.plain(work)).hasMessage("checked");
            assertThat(counts()).hasSize(1);
        });
    }

    @Test
    void whatCannotBeHonouredWritesNothingAndLeavesTheRunUsable() {
        given(() -> {
            assertThatThrownBy(() -> service.checkpoint(() -> service.requiresNew(() -> {})))
                    .isInstanceOf(TransactionSuspensionNotSupportedException.class);
            assertThatThrownBy(() -> service.checkpoint(() -> service.nested(() -> {})))
                    .isInstanceOf(NestedTransactionNotSupportedException.class);
            assertThatThrownBy(() ->
                            service.checkpoint(() -> catchThrowable(() -> service.checkpoint(TransactionTest::fail))))
                    .isInstanceOf(UnexpectedRollbackException.class);
            assertThatThrownBy(() -> service.overdue(() -> {})).hasMessageContaining("timeout of 0 s");
            assertThatThrownBy(() -> service.checkpoint(session::commit)).hasMessageContaining("Spring ends");
            assertThatThrownBy(session::close).hasMessageContaining("injected Session");
            assertThat(counts()).isEmpty();
            inThread(() -> {
                        service.requiresNew(counter::increment);
                        return null;
                    })
                    .get();
            assertThat(counts()).containsExactly(1L);
        });
    }

    @Test
    void readOnlyWritesNothingAndRefusesChanges() {
        given(() -> {
            service.readOnly(counter::count);
            assertThatThrownBy(() -> service.readOnly(() -> session.tag("a", "b")))
                    .hasMessageContaining("read-only");
            assertThatThrownBy(() -> service.readOnly(counter::increment))
                    .isInstanceOf(IllegalTransactionStateException.class);
            assertThat(counts()).isEmpty();
        });
    }

    @Test
    void springLearnsWhetherAFailedCommitMayHaveHappened() {
        given(() -> {
            List<Integer> outcomes = new ArrayList<>();
            Service.Work work =
                    () -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                        @Override
                        public void afterCompletion(int status) {
                            outcomes.add(status);
                        }
                    });
            service.checkpoint(work);
            Faults faults = context.getBean(Faults.class);
            faults.full = true;
            assertThatThrownBy(() -> service.checkpoint(work)).isInstanceOf(StorageException.class);
            faults.full = false;
            faults.cannotSync = true;
            assertThatThrownBy(() -> service.checkpoint(work))
                    .isInstanceOf(HeuristicCompletionException.class)
                    .hasCauseInstanceOf(OutcomeUnknownException.class);
            faults.cannotSync = false;
            counter.increment();
            assertThat(outcomes)
                    .containsExactly(
                            TransactionSynchronization.STATUS_COMMITTED,
                            TransactionSynchronization.STATUS_ROLLED_BACK,
                            TransactionSynchronization.STATUS_UNKNOWN);
            assertThat(counts()).endsWith(1L);
        });
    }

    @Test
    void aCallbackThatThrowsSpringsOwnExceptionEndsTheTransaction() {
        given(() -> {
            TransactionSynchronization failing = new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    throw new CannotCreateTransactionException("database down");
                }
            };
            assertThatThrownBy(() -> service.checkpoint(
                            () -> TransactionSynchronizationManager.registerSynchronization(failing)))
                    .hasMessage("database down");
            counter.increment();
            assertThat(counts()).containsExactly(1L);
            assertThat(inThread(session::restoredFrom).get()).isEmpty();
        });
    }

    @Test
    void aMethodThatAsksForNoTransactionRunsWithout() {
        given(() -> {
            TransactionTemplate template = context.getBean(TransactionTemplate.class);
            for (Propagation propagation :
                    List.of(Propagation.SUPPORTS, Propagation.NOT_SUPPORTED, Propagation.NEVER)) {
                template.setPropagationBehavior(propagation.value());
                assertThat(template.<Boolean>execute(TransactionStatus::hasTransaction))
                        .isFalse();
            }
            assertThat(counts()).isEmpty();
        });
    }

    @Test
    void aSingletonsMethodIsRefusedInANamedRun() {
        given(() -> {
            try (CairnRun run = runs.open("job")) {
                for (Service.Work work :
                        List.<Service.Work>of(counter::increment, () -> service.checkpoint(counter::increment))) {
                    assertThatThrownBy(work::run).hasMessageContainingAll("Counter.increment", "default run");
                }
                assertThat(runs.checkpoints(run.name())).isEmpty();
            }
            counter.increment();
            assertThat(counts()).containsExactly(1L);
        });
    }

    @Test
    void aRunKeepsItsNameUntilItsLastTransactionEnds() {
        given(() -> {
            CairnRun run = runs.open("job");
            CyclicBarrier turn = new CyclicBarrier(2);
            FutureTask<CommitReport> helper = inThread(() -> {
                run.session().begin();
                turn.await(1, TimeUnit.MINUTES);
                turn.await(1, TimeUnit.MINUTES);
                return run.session().commit();
            });
            turn.await(1, TimeUnit.MINUTES);
            run.close();
            assertThatThrownBy(() -> runs.open("job")).isInstanceOf(ConflictException.class);
            turn.await(1, TimeUnit.MINUTES);
            helper.get();
            try (CairnRun again = runs.open("job")) {
                assertThatThrownBy(run.session()::begin).hasMessageContaining("is closed");
                assertThatThrownBy(() -> runs.open(again.name())).isInstanceOf(ConflictException.class);
            }
        });
    }

    @Test
    void aListenerInTheBackgroundCanUseOnlyARunThatItOpens() {
        given(
                () -> {
                    List<Throwable> outcomes = new CopyOnWriteArrayList<>();
                    try (CairnRun run = runs.open("job")) {
                        ((ConfigurableApplicationContext) context)
                                .addApplicationListener(ApplicationListener.forPayload(event -> {
                                    outcomes.add(catchThrowable(() -> service.readOnly(() -> {})));
                                    outcomes.add(catchThrowable(run.session()::restoredFrom));
                                    outcomes.add(catchThrowable(
                                            () -> runs.open("other").close()));
                                }));
                        service.checkpoint(() -> session.tag("a", "b"));
                        await().until(() -> outcomes.size() == 3);
                    }
                    assertThat(outcomes.subList(0, 2))
                            .allSatisfy(thrown ->
                                    assertThat(thrown).hasMessageContaining("thread of an asynchronous commit"));
                    assertThat(outcomes.get(2)).isNull();
                },
                "cairn.async=true");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aRunThatSavesNothingWarnsOnce(CapturedOutput output) {
        given(() -> {
            counter.increment();
            try (CairnRun run = runs.open("job")) {
                service.checkpoint(() -> session.write("/cells", Rows.of(1), new int[1]));
                assertThat(output).doesNotContain("empty checkpoint");
                catchThrowable(() -> service.checkpoint(() -> {
                    run.session().persist(new Counter());
                    fail();
                }));
                service.checkpoint(() -> {});
                service.checkpoint(() -> {});
            }
            assertThat(output).containsOnlyOnce("The run \"job\" committed an empty checkpoint");
        });
    }

    @Test
    void threadsOfOneRunTakeTurns() {
        given(() -> {
            List<FutureTask<Long>> threads = Stream.generate(() -> inThread(() -> {
                        IntStream.range(0, 5).forEach(i -> counter.increment());
                        return counter.count();
                    }))
                    .limit(4)
                    .toList();
            for (FutureTask<Long> thread : threads) {
                thread.get();
            }
            assertThat(counts()).isEqualTo(LongStream.rangeClosed(1, 20).boxed().toList());
        });
    }

    @Test
    void aThreadThatWaitsTooLongIsToldWhoHasTheRun() {
        given(
                () -> {
                    session.begin();
                    session.tag("kept", "yes");
                    assertThat(inThread(() -> {
                                        session.rollback();
                                        return catchThrowable(counter::increment);
                                    })
                                    .get())
                            .isInstanceOf(CannotCreateTransactionException.class)
                            .hasMessageContaining("in use by the thread "
                                    + Thread.currentThread().getName());
                    assertThat(session.commit().checkpoint().tags()).containsKey("kept");
                },
                "cairn.lock-timeout=20ms");
    }

    @Test
    void concurrentJobsHaveTheirOwnRuns() {
        given(() -> {
            CyclicBarrier bothInTransactions = new CyclicBarrier(2);
            List<FutureTask<String>> jobs = Stream.of("a", "bb")
                    .map(name -> inThread(() -> {
                        try (CairnRun run = runs.open(name)) {
                            Counter state = new Counter();
                            session.persist(state);
                            service.checkpoint(() -> {
                                bothInTransactions.await(1, TimeUnit.MINUTES);
                                state.count = name.length();
                            });
                            return run.name();
                        }
                    }))
                    .toList();
            for (FutureTask<String> job : jobs) {
                assertThat(Fixtures.counts(directory.resolve(job.get())))
                        .containsExactly((long) job.get().length());
            }
            Files.createDirectory(directory.resolve("lost+found"));
            Files.createDirectory(directory.resolve("checkpoint-000001.h5.keep"));
            assertThat(runs.names()).containsExactly("a", "bb");
            assertThat(runs.checkpoints("a")).hasSize(1);
            assertThat(runs.checkpoints("")).isEmpty();
        });
    }

    @Test
    void aRunIsOpenOnceAndGivesItsThreadBack() {
        given(() -> {
            CairnRun run = runs.open("job");
            assertThatThrownBy(() -> runs.open("job")).isInstanceOf(ConflictException.class);
            for (String name : List.of("", "..", "../out", "a/b", "lost+found", "x".repeat(256))) {
                assertThatThrownBy(() -> runs.open(name)).isInstanceOf(MappingException.class);
            }
            assertThat(inThread(() -> catchThrowable(run::close)).get())
                    .hasMessageContaining("close it on that thread");
            assertThatThrownBy(() -> service.checkpoint(run::close)).hasMessageContaining("inside its transaction");
            run.session().begin();
            run.close();
            run.close();
            assertThatThrownBy(run.session()::begin).hasMessageContaining("is closed");
            service.checkpoint(() -> {
                try (CairnRun inner = runs.open("job")) {
                    Counter state = new Counter();
                    inner.session().persist(state);
                    service.checkpoint(state::increment);
                }
                counter.increment();
                counter.increment();
            });
            assertThat(Fixtures.counts(directory.resolve("job"))).containsExactly(1L);
            assertThat(counts()).containsExactly(2L);
        });
    }

    @Test
    void anAsynchronousTransactionReturnsBeforeItsCheckpointExists() {
        given(
                () -> {
                    Faults faults = context.getBean(Faults.class);
                    faults.mayPublish = new CompletableFuture<>();
                    counter.increment();
                    assertThat(counts()).isEmpty();
                    faults.mayPublish.complete(true);
                    counter.increment();
                },
                "cairn.async=true");
        assertThat(counts()).containsExactly(1L, 2L);
    }

    @Test
    void theCheckpointOnShutdownMakesUpForAFailureInTheBackground() {
        given(
                () -> {
                    Faults faults = context.getBean(Faults.class);
                    faults.mayPublish = CompletableFuture.failedFuture(new IOException("Input/output error"));
                    counter.increment();
                    await().until(() -> !context.getBean(Fixtures.Events.class)
                            .of(CheckpointFailedEvent.class)
                            .isEmpty());
                    assertThat(counts()).isEmpty();
                    faults.mayPublish = CompletableFuture.completedFuture(true);
                },
                "cairn.async=true",
                "cairn.checkpoint-on-shutdown=true");
        assertThat(counts()).containsExactly(1L);
    }

    @Test
    void aRunWhoseLastAsynchronousCommitFailedThrowsAndCloses() {
        given(() -> {
            CairnRun run = runs.open("job");
            context.getBean(Faults.class).cannotSync = true;
            session.begin();
            session.commitAsync();
            assertThatThrownBy(run::close).isInstanceOf(CairnException.class);
            context.getBean(Faults.class).cannotSync = false;
            runs.open("job").close();
            counter.increment();
            assertThat(counts()).containsExactly(1L);
        });
    }
}
