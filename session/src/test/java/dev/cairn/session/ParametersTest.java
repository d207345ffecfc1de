package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.OnLoad;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.Table;
import dev.cairn.api.CallbackException;
import dev.cairn.api.SchemaException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Converters, sets and maps, and what a load does with a parameter. */
class ParametersTest extends Strictly {
    enum Wall {
        EAST,
        WEST,
        NORTH
    }

    record Price(BigDecimal amount) {}

    @Checkpointed("setup")
    static class Setup {
        @Attribute
        BigDecimal total = BigDecimal.ZERO;

        @Attribute
        Set<String> names = new LinkedHashSet<>();

        @Attribute
        final EnumSet<Wall> walls = EnumSet.noneOf(Wall.class);

        @Attribute
        Map<Integer, List<LocalDate>> days = new HashMap<>();

        @PerPiece
        final SortedSet<Long> queue = new TreeSet<>(Comparator.reverseOrder());

        @Table
        List<Price> prices = new ArrayList<>();

        static Setup of(int rank) {
            Setup setup = new Setup();
            setup.total = new BigDecimal("1.50");
            setup.names.addAll(rank == 0 ? List.of("b", "a") : List.of("a", "b"));
            setup.walls.addAll(List.of(Wall.NORTH, Wall.EAST));
            setup.days.put(7, Arrays.asList(LocalDate.EPOCH, null));
            setup.queue.addAll(List.of(1L, 5L + rank));
            setup.prices.addAll(List.of(new Price(BigDecimal.valueOf(rank, 2)), new Price(null)));
            return setup;
        }
    }

    private Cairn.Builder converting() {
        return builder()
                .converter(BigDecimal.class, String.class, BigDecimal::toString, BigDecimal::new)
                .converter(LocalDate.class, long.class, LocalDate::toEpochDay, LocalDate::ofEpochDay);
    }

    @Test
    void convertedTypesSetsAndMapsComeBack() {
        assertThat(refusal(new Setup())).hasMessageContainingAll("Setup.total", "Price.amount", "converter()");
        cairn = converting().build();
        save(2, rank -> List.of(Setup.of(rank)));
        on(2, (session, rank) -> {
            Setup setup = new Setup();
            load(session, setup);
            assertThat(setup).usingRecursiveComparison().ignoringFields("names").isEqualTo(Setup.of(rank));
            assertThat(setup.names).containsExactly("b", "a");
            assertThat(setup.queue).containsExactly(5L + rank, 1L);
            assertThat(setup.days).isExactlyInstanceOf(HashMap.class);
        });
        assertThat(
                        h5py(
                                "g = f['setup']; print(g.attrs['total'], list(g.attrs['walls']), g.attrs['days']['key'], g['prices/amount'][2])"))
                .isEqualTo("1.50 ['EAST', 'NORTH'] [7] b'0.01'");
    }

    @Test
    void setsThatDifferFailTheCommit() {
        cairn = converting().build();
        assertThat(failure(2, (session, rank) -> {
                    Setup setup = Setup.of(rank);
                    setup.names.add("only " + rank);
                    commit(session, setup);
                }))
                .hasMessageContaining("disagree on the attribute names");
    }

    @Test
    void aConverterThatFailsOrLoopsIsNamed() {
        cairn = converting()
                .converter(LocalDate.class, Long.class, date -> null, LocalDate::ofEpochDay)
                .build();
        assertThat(refusal(Setup.of(0)))
                .isInstanceOf(CallbackException.class)
                .hasMessageContainingAll("Setup.days", "converter of java.time.LocalDate", "returned null");
        assertThatThrownBy(() -> builder()
                        .converter(String.class, String.class, text -> text, text -> text)
                        .build())
                .hasMessageContaining("leads back");
    }

    @Checkpointed("solver")
    static class Solver {
        @Attribute(onLoad = OnLoad.MUST_MATCH)
        static final int ORDER = 2;

        @Attribute(onLoad = OnLoad.MUST_MATCH)
        double length = 1;

        @Attribute(onLoad = OnLoad.KEEP)
        double dt = 0.1;

        @Attribute
        long step;

        @FieldArray
        double[] u = {0};
    }

    private void saveSolver() {
        Solver solver = new Solver();
        solver.step = 5;
        solver.dt = 0.5;
        solver.u[0] = 9;
        save(solver);
    }

    @Test
    void aKeptParameterKeepsItsValueWithANote() {
        saveSolver();
        for (Solver solver :
                List.of(restore(new Solver()), create(1, Solver.class).get(0).get(0))) {
            assertThat(List.of(solver.dt, solver.step)).isEqualTo(List.of(0.1, 5L));
        }
        assertThat(notes)
                .containsOnly(
                        "Solver.dt (/solver/dt) is 0.1 in the program, but 0.5 in the checkpoint, and keeps the program's value.");
    }

    @Test
    void aParameterThatMustMatchFailsBeforeAnyArrayChanges() {
        saveSolver();
        List<Solver> solvers = List.of(new Solver(), new Solver());
        solvers.get(1).length = 2;
        assertThat(failure(2, (session, rank) -> load(session, solvers.get(rank))))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining(
                        "Solver.length (/solver/length) is 2.0 in the program, but 1.0 in the checkpoint");
        assertThat(solvers).allMatch(solver -> solver.u[0] == 0 && solver.step == 0);
    }
}
