package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointPolicy;
import dev.cairn.api.LayoutException;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.api.TransactionException;
import dev.cairn.mpi.Ranks;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every slip gives one warning and, where a checkpoint holds the state, a pin; an error if strict; and nothing if allowed. */
class SlipsTest extends OnThreads {
    private static final String PIN = "checkpoint-000001.h5.keep";

    @Checkpointed("clock")
    static class Clock {
        @Attribute
        long step = 7;
    }

    @Checkpointed("clock")
    static class ClockWithTime extends Clock {
        @Attribute
        @Nullable
        Double time = 0.5;
    }

    @Checkpointed("level")
    static class Level {
        @Id
        final int number;

        @FieldArray
        double[] u = {1, 2, 3};

        Level(int number) {
            this.number = number;
        }
    }

    @Checkpointed("patch")
    static class Patch {
        @Decomposition
        final Block block;

        @FieldArray(sparse = true, units = "K")
        double[] u = new double[2];

        @FieldArray(sparse = true)
        double[] v = new double[2];

        Patch(Block block) {
            this.block = block;
        }

        static Patch at(int start) {
            return new Patch(span(10, start, start + 2));
        }
    }

    @Checkpointed("patch")
    static class PatchInCelsius {
        @Decomposition
        Block block = span(10, 0, 2);

        @FieldArray(sparse = true, units = "degC")
        double[] u = new double[2];

        @FieldArray(sparse = true)
        double[] v = new double[2];
    }

    @Checkpointed("walker")
    static class Walker {
        @Decomposition
        final Block block;

        @PerPiece
        long seed;

        Walker(int start) {
            block = span(10, start, start + 1);
        }
    }

    @Checkpointed("dust")
    static class Dust {
        @Decomposition
        Rows rows;

        @FieldArray
        final double[] x;

        Dust(int room) {
            rows = Rows.of(room);
            x = new double[room];
        }
    }

    @Checkpointed("table")
    static class Table {
        @Attribute
        final int[] bins;

        Table(int length) {
            bins = new int[length];
        }
    }

    @Checkpointed("layout")
    static class Boxed {
        @Decomposition
        Block block = span(4, 0, 4);
    }

    @Checkpointed("matrix")
    static class Matrix {
        @FieldArray
        double[][] a = {{1, 2}, {3, 4}};
    }

    record Options(int order, int limiter) {}

    record FewerOptions(int order) {}

    @Checkpointed("scheme")
    static class Scheme {
        @Attribute
        Options options = new Options(2, 1);
    }

    @Checkpointed("scheme")
    static class PlainScheme {
        @Attribute
        FewerOptions options = new FewerOptions(2);
    }

    @Checkpointed("forgetful")
    static class Forgetful {
        double[] u = {1};
    }

    @Checkpointed("solver")
    static class Solver {
        @Attribute
        long calls;

        Object clock = "none";
        final Map<String, List<Level>> levels = new HashMap<>();
        final List<Object> parts = new ArrayList<>();
        transient Level scratch = new Level(9);
    }

    /** The first job commits {@code saved}, and the second makes the slip, on {@code ranks} ranks. */
    record Case(Slip slip, String named, boolean pins, int ranks, Supplier<List<?>> saved, Step program) {}

    private static Named<Case> slip(
            String name, Slip slip, String named, boolean pins, Supplier<List<?>> saved, Step program) {
        return named(name, new Case(slip, named, pins, 1, saved, program));
    }

    static Stream<Named<Case>> droppedState() {
        Slip slip = Slip.DROPPED_STATE;
        return Stream.of(
                named(
                        "persisted after the load",
                        new Case(slip, "/clock", true, 3, () -> List.of(new Clock()), (session, rank) -> {
                            session.load();
                            session.persist(new Clock());
                        })),
                slip(
                        "a level too few",
                        slip,
                        "/level/1",
                        true,
                        () -> List.of(new Level(0), new Level(1)),
                        (session, rank) -> load(session, new Level(0))),
                slip(
                        "one patch persisted after the load",
                        slip,
                        "2 of 4 cells",
                        true,
                        () -> List.of(Patch.at(0), Patch.at(4)),
                        (session, rank) -> {
                            load(session, Patch.at(0));
                            session.persist(Patch.at(4));
                        }),
                slip(
                        "a piece's own value",
                        slip,
                        "/walker/seed",
                        true,
                        () -> List.of(new Walker(0), new Walker(1)),
                        (session, rank) -> load(session, new Walker(1))),
                slip(
                        "a dropped member",
                        slip,
                        "/clock/time",
                        true,
                        () -> List.of(new ClockWithTime()),
                        (session, rank) -> load(session, new Clock())),
                slip(
                        "a dropped component",
                        slip,
                        "limiter",
                        true,
                        () -> List.of(new Scheme()),
                        (session, rank) -> load(session, new PlainScheme())),
                slip(
                        "a group of regions alone",
                        slip,
                        "/layout",
                        true,
                        () -> List.of(new Clock(), new Boxed()),
                        (session, rank) -> load(session, new Clock())));
    }

    static Stream<Named<Case>> undoneChanges() {
        Slip slip = Slip.DROPPED_STATE;
        return Stream.of(
                slip(
                        "a regrid whose commit failed",
                        slip,
                        "/level/0",
                        true,
                        () -> List.of(new Level(0)),
                        (session, rank) -> {
                            Level coarse = new Level(0);
                            load(session, coarse);
                            session.begin();
                            session.remove(coarse);
                            session.persist(new Level(0));
                            failToCommit(session);
                        }),
                slip(
                        "removed in a commit that failed",
                        Slip.MIXED_STATE,
                        "/level/0",
                        true,
                        () -> List.of(new Level(0)),
                        (session, rank) -> {
                            Level gone = new Level(0);
                            load(session, gone);
                            session.begin();
                            session.remove(gone);
                            failToCommit(session);
                        }),
                slip(
                        "loaded in a transaction that is rolled back",
                        slip,
                        "/level/0",
                        true,
                        () -> List.of(new Level(0)),
                        (session, rank) -> {
                            session.begin();
                            load(session, new Level(0));
                            session.rollback();
                        }),
                slip(
                        "persisted in a commit that failed",
                        slip,
                        "/level/0",
                        true,
                        () -> List.of(new Clock()),
                        (session, rank) -> {
                            load(session, new Clock());
                            session.begin();
                            session.persist(new Level(0));
                            failToCommit(session);
                        }),
                slip(
                        "only one class goes back",
                        slip,
                        "/clock",
                        true,
                        () -> List.of(new Clock(), new Level(0)),
                        (session, rank) -> {
                            load(session, new Clock(), new Level(0));
                            session.begin();
                            session.rollback();
                            session.load(Level.class);
                        }));
    }

    private static void failToCommit(Session session) {
        session.write("/gap", span(2, 0, 1), new int[1]);
        assertThatThrownBy(session::commit).isInstanceOf(LayoutException.class);
    }

    static Stream<Named<Case>> otherState() {
        return Stream.of(
                slip(
                        "a new member keeps a later value",
                        Slip.MIXED_STATE,
                        "/clock/time",
                        true,
                        () -> List.of(new Clock()),
                        (session, rank) -> {
                            load(session, new ClockWithTime());
                            session.reload();
                        }),
                slip(
                        "a level that the checkpoint lacks",
                        Slip.MIXED_STATE,
                        "/level/1",
                        true,
                        () -> List.of(new Level(0)),
                        (session, rank) -> {
                            session.persist(new Level(1));
                            session.load(Level.class);
                        }),
                slip(
                        "a second load",
                        Slip.REPEATED_LOAD,
                        "reload()",
                        true,
                        () -> List.of(new Clock()),
                        (session, rank) -> {
                            load(session, new Clock());
                            session.rollback();
                            session.load();
                        }),
                slip(
                        "a final array on rows",
                        Slip.REPLACED_ARRAY,
                        "Dust.x",
                        true,
                        () -> List.of(new Dust(5)),
                        (session, rank) -> load(session, new Dust(4))),
                slip(
                        "a final array as an attribute",
                        Slip.REPLACED_ARRAY,
                        "Table.bins",
                        true,
                        () -> List.of(new Table(5)),
                        (session, rank) -> load(session, new Table(6))),
                slip(
                        "one array for two members",
                        Slip.SHARED_ARRAY,
                        "/patch/v",
                        true,
                        () -> List.of(Patch.at(0)),
                        (session, rank) -> {
                            Patch patch = Patch.at(0);
                            patch.v = patch.u;
                            load(session, patch);
                        }),
                slip(
                        "one row for all",
                        Slip.SHARED_ARRAY,
                        "/matrix/a",
                        true,
                        () -> List.of(new Matrix()),
                        (session, rank) -> {
                            Matrix matrix = new Matrix();
                            Arrays.fill(matrix.a, new double[2]);
                            load(session, matrix);
                        }),
                slip(
                        "rows shared out twice",
                        Slip.DUPLICATED_ROWS,
                        "/dust/x",
                        true,
                        () -> List.of(new Dust(5)),
                        (session, rank) -> {
                            load(session, new Dust(5));
                            load(session, new Dust(5));
                        }),
                slip(
                        "other units",
                        Slip.CHANGED_UNITS,
                        "degC",
                        true,
                        () -> List.of(Patch.at(0)),
                        (session, rank) -> load(session, new PatchInCelsius())));
    }

    static Stream<Named<Case>> unstoredState() {
        Slip slip = Slip.UNSTORED_STATE;
        return Stream.of(
                named(
                        "no load",
                        new Case(
                                Slip.FRESH_START,
                                "load()",
                                false,
                                3,
                                () -> List.of(new Clock()),
                                (session, rank) -> session.persist(new Clock()))),
                slip(
                        "no stored member",
                        slip,
                        "Forgetful",
                        false,
                        () -> List.of(new Clock()),
                        (session, rank) -> load(session, new Clock(), new Forgetful())),
                slip("nothing persisted", slip, "no object", false, () -> List.of(new Clock()), (session, rank) -> {}),
                named(
                        "a field with state",
                        new Case(slip, "Solver.clock", false, 3, () -> List.of(new Solver()), (session, rank) -> {
                            Solver solver = new Solver();
                            solver.clock = rank > 0 ? new Clock() : "none";
                            load(session, solver);
                        })),
                slip(
                        "state behind a wider type",
                        slip,
                        "Solver.parts",
                        false,
                        () -> List.of(new Solver()),
                        (session, rank) -> {
                            Solver solver = new Solver();
                            solver.parts.addAll(List.of("plain", new Clock()));
                            load(session, solver);
                        }),
                slip(
                        "a collection with state",
                        slip,
                        "Solver.levels",
                        false,
                        () -> List.of(new Solver(), new Level(0)),
                        (session, rank) -> {
                            Solver solver = new Solver();
                            solver.levels.put("fine", List.of(new Level(0), new Level(1)));
                            load(session, solver, solver.levels.get("fine").get(0));
                        }));
    }

    static Stream<Named<Case>> slips() {
        return Stream.of(droppedState(), undoneChanges(), otherState(), unstoredState())
                .flatMap(cases -> cases);
    }

    private void prepare(Case slip, UnaryOperator<Cairn.Builder> settings) {
        save(slip.saved().get().toArray());
        cairn = settings.apply(builder().keepLast(1)).build();
    }

    private static void runAndCommit(Case slip, Session session, int rank) throws Exception {
        slip.program().run(session, rank);
        commit(session);
        commit(session);
    }

    private List<String> slipWarnings() {
        return warnings.stream()
                .filter(warning -> warning.contains("allow(Slip."))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("slips")
    void byDefaultThereIsOneWarningAndTheCheckpointStays(Case slip) {
        prepare(slip, builder -> builder);
        on(slip.ranks(), (session, rank) -> runAndCommit(slip, session, rank));
        assertThat(slipWarnings()).singleElement().asString().contains(slip.named(), "Slip." + slip.slip());
        assertThat(files().contains(PIN)).isEqualTo(slip.pins());
        if (slip.pins()) {
            assertThat(cairn.checkpoints()).extracting(Checkpoint::sequence).containsExactly(1L, 3L);
        }
    }

    @ParameterizedTest
    @MethodSource("slips")
    void strictlyThereIsAnErrorOnAllRanksAndNothingIsWritten(Case slip) {
        prepare(slip, Cairn.Builder::strict);
        assertThat(failure(slip.ranks(), (session, rank) -> runAndCommit(slip, session, rank)))
                .isInstanceOf(CairnException.class)
                .hasMessageContainingAll(slip.named(), "Slip." + slip.slip());
        assertThat(files()).containsExactly("checkpoint-000001.h5");
    }

    @ParameterizedTest
    @MethodSource("slips")
    void whatIsAllowedGivesNoWarningPinOrError(Case slip) {
        prepare(slip, builder -> builder.strict().allow(slip.slip()));
        on(slip.ranks(), (session, rank) -> runAndCommit(slip, session, rank));
        assertThat(warnings).isEmpty();
        assertThat(files()).doesNotContain(PIN).contains("checkpoint-000003.h5");
    }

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
