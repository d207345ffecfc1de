package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.api.CairnException;
import dev.cairn.api.CallbackException;
import dev.cairn.api.CommitListener;
import dev.cairn.api.CommitReport;
import dev.cairn.api.RestartListener;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Priority;
import jakarta.validation.constraints.Positive;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.mockito.InOrder;

/** Lifecycle methods and listeners, as a session calls them. */
class LifecycleTest extends OnThreads {
    @Priority(1)
    abstract static class Early implements CommitListener, RestartListener {}

    @Priority(2)
    abstract static class Late implements CommitListener, RestartListener {}

    abstract static class Unranked implements CommitListener, RestartListener {}

    @Checkpointed("probe")
    static final class Probe {
        final List<String> events = new ArrayList<>();
        Runnable hook = () -> {};

        @Attribute
        @Positive
        int value = 1;

        @FieldArray
        int[] cells = {0};

        @PostConstruct
        private void constructed() {
            note("constructed");
        }

        @PreCommit
        private void committing() {
            note("committing");
        }

        @PostLoad
        private void loaded() {
            note("loaded");
        }

        private void note(String event) {
            hook.run();
            events.add(event + " " + value + " " + cells[0]);
        }
    }

    private final Early early = mock();
    private final Late late = mock();
    private final Unranked unranked = mock();

    private void listen() {
        cairn = builder()
                .onCommit(unranked)
                .onCommit(late)
                .onCommit(early)
                .onRestart(late)
                .onRestart(unranked)
                .onRestart(early)
                .build();
    }

    @Test
    void preCommitComesBeforeValidationAndPostLoadAfterTheMembersAreSet() {
        Probe saved = new Probe();
        saved.value = -1;
        saved.hook = () -> saved.value = saved.cells[0] = 7;
        save(saved);

        assertThat(saved.events).containsExactly("committing 7 7");
        assertThat(restore(new Probe()).events).containsExactly("loaded 7 7");
        assertThat(create(1, Probe.class).get(0).get(0).events).containsExactly("constructed 7 7", "loaded 7 7");
    }

    @Test
    void postLoadSeesAllObjectsOfItsRankFilled() {
        Probe saved = new Probe();
        saved.value = 7;
        save(saved);
        Probe first = new Probe();
        Probe second = new Probe();
        first.hook = () -> first.events.add("saw " + second.value);
        on(1, (session, rank) -> load(session, first, second));
        assertThat(first.events).startsWith("saw 7");
    }

    @Test
    void preCommitMayAddToTheTransaction() {
        Probe added = new Probe();
        on(1, (session, rank) -> {
            Probe probe = new Probe();
            probe.hook = () -> {
                session.persist(added);
                session.tag("prepared", "yes");
            };
            assertThat(commit(session, probe).checkpoint().tags()).containsKey("prepared");
        });
        assertThat(added.events).containsExactly("committing 1 0");
    }

    @Test
    void aMethodThatThrowsFailsTheCallOnAllRanks() {
        IntFunction<Probe> failingOnRankOne = rank -> {
            Probe probe = new Probe();
            probe.hook = () -> Objects.checkIndex(rank, 1);
            return probe;
        };
        save(new Probe());
        assertThat(failure(2, (session, rank) -> commit(session, failingOnRankOne.apply(rank))))
                .isInstanceOf(CallbackException.class)
                .hasMessageContainingAll("rank 1", "committing", "out of bounds");
        assertThat(failure(2, (session, rank) -> load(session, failingOnRankOne.apply(rank))))
                .isInstanceOf(CallbackException.class)
                .hasMessageContainingAll("rank 1", "loaded", "out of bounds");
    }

    @Test
    void aCollectiveCallFromAMethodIsRefused() {
        assertThat(failure(2, (session, rank) -> {
                    Probe probe = new Probe();
                    probe.hook = rank == 1 ? session::commit : probe.hook;
                    commit(session, probe);
                }))
                .hasMessageContaining("from a callback");
    }

    @Test
    void listenersHearOfCommitsAndLoadsOnEveryRankInOrderOfPriority() {
        listen();
        on(2, (session, rank) -> {
            session.load();
            commit(session, new Probe());
            session.load();
        });
        for (int rank = 0; rank < 2; rank++) {
            InOrder order = inOrder(early, late, unranked);
            for (CommitListener listener : List.<CommitListener>of(early, late, unranked)) {
                order.verify(listener).committed(eq(rank), any());
            }
            for (RestartListener listener : List.<RestartListener>of(early, late, unranked)) {
                order.verify(listener).restored(eq(rank), any());
            }
        }
        verifyNoMoreInteractions(early, late, unranked);
    }

    @Test
    void listenersHearOfFailures() {
        @Checkpointed("absent")
        record Absent(@Attribute int value) {}
        save(new Probe());
        listen();
        Throwable ofLoad = failure(1, (session, rank) -> load(session, new Absent(0)));
        Throwable ofCommit = failure(1, (session, rank) -> commit(session, new Absent(0), new Absent(1)));
        verify(early).loadFailed(0, (CairnException) ofLoad);
        verify(early).commitFailed(0, (CairnException) ofCommit);
        verifyNoMoreInteractions(early);
    }

    @Test
    void aRollbackIsNoNewsToListeners() {
        listen();
        on(1, (session, rank) -> {
            session.begin();
            session.rollback();
        });
        verifyNoInteractions(early, late, unranked);
    }

    @Test
    void aListenerThatThrowsOnlyWarns() {
        doThrow(new IllegalStateException("no mail server")).when(early).committed(anyInt(), any());
        listen();
        CommitReport report = save(1, rank -> List.of(new Probe()));
        verify(late).committed(0, report);
        assertThat(report.checkpoint().path()).exists();
        assertThat(warnings).singleElement().asString().contains("no mail server");
    }
}
