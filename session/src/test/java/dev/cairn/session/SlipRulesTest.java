package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.api.TransactionException;
import dev.cairn.mpi.Ranks;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a slip is told, and what is none. */
class SlipRulesTest extends WithSlips {
    @Test
    void anAllowanceCoversItsPathsAlone() {
        save(new Level(1), new Level(10), new ClockWithTime());
        cairn = builder().allow(Slip.DROPPED_STATE, "level/1", "/*/time").build();
        on(1, (session, rank) -> {
            load(session, new Clock());
            commit(session);
        });
        assertThat(warnings).singleElement().asString().contains("/level/10 ").doesNotContain("/level/1 ", "time");
    }

    @Test
    void aRefusedCommitIsRefusedAgainUntilTheStateIsLoaded() {
        save(new Clock(), new Level(0));
        cairn = builder().strict().build();
        on(2, (session, rank) -> {
            load(session, new Clock());
            session.begin();
            assertThatThrownBy(() -> session.commitAsync().join()).hasMessageContaining("/level/0");
            assertThatThrownBy(() -> commit(session)).hasMessageContaining("/level/0");
            load(session, new Level(0));
            assertThat(commit(session).checkpoint().sequence()).isEqualTo(2);
        });
    }

    @Test
    void theFirstStepTellsOfWhatTheFirstCommitWouldLose() {
        save(new Clock());
        cairn = builder().strict().build();
        assertThat(failure(2, (session, rank) -> {
                    session.load();
                    session.persist(new Clock());
                    session.checkpointDue();
                }))
                .hasMessageContainingAll("checkpointDue()", "/clock");
        assertThat(failure(2, (session, rank) -> {
                    session.persist(new Clock());
                    session.checkpointDue();
                }))
                .hasMessageContaining("FRESH_START");
    }

    @Test
    void anImportOverLoadedStateDropsIt(@TempDir Path elsewhere) {
        Path plain = elsewhere.resolve("start.h5");
        try (WritableHdfFile file = HdfFile.write(plain)) {
            file.putGroup("clock").putAttribute("step", 0L);
        }
        Checkpoint saved = save(new Clock());
        cairn = builder().strict().build();
        assertThat(failure(1, (session, rank) -> {
                    load(session, new Clock());
                    session.importFrom(plain);
                    commit(session);
                }))
                .hasMessageContainingAll("/clock", "DROPPED_STATE");
        on(1, (session, rank) -> {
            session.persist(new Clock());
            session.importFrom(saved.path());
            assertThat(commit(session).checkpoint().parent()).isEmpty();
        });
    }

    @Test
    void theStartOfAnotherRunHidesThisOne(@TempDir Path elsewhere) {
        SessionFactory own = builder().strict().build();
        cairn = builder().directory(elsewhere).build();
        Checkpoint spinUp = save(new Clock());
        cairn = own;
        save(new Clock());
        for (Step start : List.<Step>of(
                (session, rank) -> session.load(spinUp), (session, rank) -> session.importFrom(spinUp.path()))) {
            assertThat(failure(1, (session, rank) -> {
                        session.persist(new Clock());
                        start.run(session, rank);
                        commit(session);
                    }))
                    .hasMessageContaining("FRESH_START");
        }
        assertThat(failure(1, (session, rank) -> {
                    load(session, new Clock());
                    session.importFrom(spinUp.path());
                    commit(session);
                }))
                .hasMessageContaining("DROPPED_STATE");
    }

    @Checkpointed("walker")
    static class ModestWalker {
        @Decomposition
        Block block = span(10, 0, 2);

        @PerPiece
        @Nullable
        Long seed;
    }

    @Test
    void whatWasLoadedAndRemovedOrMayBeMissingIsNoSlip() {
        save(new Clock(), new Level(0), new Walker(0), new Walker(1));
        cairn = builder().strict().build();
        on(1, (session, rank) -> {
            Level level = new Level(0);
            load(session, new Clock(), level, new ModestWalker());
            session.remove(level);
            commit(session);
        });
        on(1, (session, rank) -> {
            ModestWalker walker = new ModestWalker();
            load(session, new Clock(), walker);
            session.remove(walker);
            session.reload();
            assertThat(commit(session).checkpoint().sequence()).isEqualTo(3);
        });
    }

    @Test
    void aForgottenCommitIsTold() {
        on(2, (session, rank) -> {
            session.begin();
            session.persist(new Clock());
        });
        assertThat(slipWarnings()).singleElement().asString().contains("UNCOMMITTED_WORK");
    }

    @Test
    void aWriteIsDroppedUnlessItIsWrittenAgainAndIsStaleAfterGoingBack() {
        cairn = builder().strict().build();
        Step step = (session, rank) -> {
            session.persist(new Clock());
            session.load();
            session.begin();
            session.write("/clock/face", span(1, 0, 1), new int[1]);
        };
        for (int job = 0; job < 2; job++) {
            on(1, (session, rank) -> {
                step.run(session, rank);
                session.commit();
            });
        }
        assertThat(failure(1, (session, rank) -> {
                    load(session, new Clock());
                    commit(session);
                }))
                .hasMessageContainingAll("/clock/face", "DROPPED_STATE");
        assertThat(failure(1, (session, rank) -> {
                    step.run(session, rank);
                    session.reload();
                    session.commit();
                }))
                .hasMessageContainingAll("/clock/face", "MIXED_STATE");
        assertThatThrownBy(() -> on(1, step)).hasMessageContainingAll("/clock/face", "UNCOMMITTED_WORK");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aStopWithoutItsCommitIsTold() {
        cairn = builder().checkpointWhen(CheckpointPolicy.before(Instant.EPOCH)).build();
        on(2, (session, rank) -> {
            commit(session, new Clock());
            assertThat(session.checkpointDue().stop()).isTrue();
        });
        assertThat(slipWarnings()).isEmpty();
        on(2, (session, rank) -> {
            load(session, new Clock());
            session.checkpointDue();
            session.checkpointDue();
        });
        assertThat(slipWarnings()).singleElement().asString().contains("CHECKPOINT_AND_STOP");
    }

    @Test
    void aSessionWithoutTheWorldIsASlipOnlyAmongSeveralRanks() {
        Ranks.threads(2, world -> cairn.openSession().close());
        assertThat(warnings).hasSize(2).allMatch(warning -> warning.contains("openSession(world)"));
        SessionFactory strict = builder().strict().build();
        Ranks.threads(2, world -> {
            assertThatThrownBy(strict::openSession).isInstanceOf(TransactionException.class);
            strict.forRun("member" + world.rank())
                    .openSession(world.split(world.rank(), 0))
                    .close();
        });
        Ranks.threads(1, world -> strict.openSession().close());
        strict.openSession().close();
    }

    @Test
    void stagedLoadsAndRefinementAreNoSlips() {
        save(2, rank -> List.of(new Clock(), Patch.at(2 * rank), new Dust(3)));
        cairn = builder().strict().keepLast(1).build();
        on(3, (session, rank) -> {
            session.load();
            load(session, new Clock());
            session.load(Patch.class).forEach(session::remove);
            load(session, new Dust(2));
            session.persist(Patch.at(4 + 2 * rank));
            session.persist(new Level(0));
            session.checkpointDue();
            commit(session);
            session.reload();
            commit(session);
        });
        assertThat(warnings).isEmpty();
        assertThat(files()).containsExactly("checkpoint-000003.h5");
    }
}
