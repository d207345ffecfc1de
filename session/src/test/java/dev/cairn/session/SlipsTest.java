package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.cairn.api.CairnException;
import dev.cairn.api.Checkpoint;
import dev.cairn.api.LayoutException;
import dev.cairn.api.Session;
import dev.cairn.api.Slip;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every slip gives one warning and, where a checkpoint holds the state, a pin; an error if strict; and nothing if allowed. */
class SlipsTest extends WithSlips {
    private static final String PIN = "checkpoint-000001.h5.keep";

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
                        }));
    }

    static Stream<Named<Case>> otherArrays() {
        return Stream.of(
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
        return Stream.of(droppedState(), undoneChanges(), otherState(), otherArrays(), unstoredState())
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
}
