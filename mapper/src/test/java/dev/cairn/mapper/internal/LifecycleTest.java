package dev.cairn.mapper.internal;

import static dev.cairn.mapper.internal.Saved.MAPPER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.PostLoad;
import dev.cairn.annotations.PreCommit;
import dev.cairn.api.CallbackException;
import dev.cairn.api.InvalidStateException;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Priority;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class LifecycleTest {
    static class Base {
        final List<String> calls = new ArrayList<>();

        @PreCommit
        private void prepare() {
            calls.add("base");
        }

        @PreCommit
        void shared() {
            calls.add("hidden");
        }
    }

    @Checkpointed("s")
    static final class Solver extends Base {
        @Attribute
        @Positive
        int step = 1;

        int shift;

        @PreCommit
        private void prepare() {
            calls.add("solver");
        }

        @PreCommit
        @Override
        void shared() {
            calls.add("override");
        }

        @PostConstruct
        void created() {
            calls.add("created at " + step);
        }

        @PostLoad
        void loaded() throws IOException {
            calls.add("loaded");
            step -= shift;
            if (shift < 0) {
                throw new IOException("no");
            }
        }
    }

    record Limit(@Positive int steps, double[] weights) {}

    @Checkpointed("c")
    static final class Checked {
        @Attribute(name = "delta")
        @DecimalMin("0.5")
        double dt = 1;

        @Attribute
        @Valid
        @Finite
        Limit limit = new Limit(1, new double[] {0, 0});

        @PerPiece
        @Finite
        float cost;

        @FieldArray
        @Size(max = 10)
        int[] big = {};
    }

    @Checkpointed("c")
    record Unchecked(
            @PerPiece float cost,
            @Attribute double delta,
            @Attribute Limit limit,
            @FieldArray int[] big) {}

    @Checkpointed("c")
    record Elements(@Attribute List<@Positive Integer> values) {}

    @Checkpointed("c")
    record Repeated(@Attribute @Size(min = 1) @Size(max = 2) String text) {}

    @Checkpointed("c")
    static final class Throwing {
        @AssertTrue
        boolean isStable() {
            throw new ArithmeticException("no");
        }
    }

    @Priority(Integer.MAX_VALUE)
    static class Late {}

    @Priority(-1)
    static class Early {}

    @Test
    void callbacksRunOnceEachSuperclassFirst() {
        Solver solver = new Solver();
        solver.step = 4;
        MAPPER.preCommit(solver);
        Saved saved = Saved.of(solver);
        saved.load(solver);

        assertThat(solver.calls).containsExactly("base", "override", "solver", "loaded");
        assertThat(saved.create(Solver.class).calls).containsExactly("created at 4", "loaded");
    }

    @Test
    void constraintsAreCheckedAfterPostLoad() {
        Saved saved = Saved.of(new Solver());
        Solver solver = new Solver();
        solver.shift = 1;
        assertThatThrownBy(() -> saved.load(solver))
                .isInstanceOf(InvalidStateException.class)
                .hasMessage("Solver.step (/s/step) must be greater than 0, but is 0");

        solver.shift = -1;
        assertThatThrownBy(() -> saved.load(solver))
                .isInstanceOf(CallbackException.class)
                .hasMessageContaining("@PostLoad method Solver.loaded()")
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void allViolationsComeSortedAndShort() {
        Checked checked = new Checked();
        checked.dt = 0.25;
        checked.limit = new Limit(0, new double[] {0, Double.NaN});
        checked.cost = Float.NEGATIVE_INFINITY;
        checked.big = new int[100_000];

        assertThatThrownBy(() -> Saved.describe(checked))
                .isInstanceOf(InvalidStateException.class)
                .hasMessage("Checked.big (/c/big) size must be between 0 and 10; "
                        + "Checked.cost (/c/cost) must be finite, but is -Infinity; "
                        + "Checked.dt (/c/delta) must be greater than or equal to 0.5, but is 0.25; "
                        + "Checked.limit (/c/limit) must be finite, but is NaN at .weights[1]; "
                        + "Checked.limit.steps (/c/limit) must be greater than 0, but is 0");
        assertThatThrownBy(() -> Saved.describe(new Elements(Collections.nCopies(12, 0))))
                .hasMessageStartingWith("Elements.values[0] (/c/values) must be")
                .hasMessageEndingWith("and 2 more");
        assertThatThrownBy(() -> Saved.describe(new Repeated(""))).isInstanceOf(InvalidStateException.class);
    }

    @Test
    void finiteValuesAreCheckedAfterALoad() {
        Saved saved = Saved.of(new Unchecked(Float.NaN, 1, new Limit(1, new double[0]), new int[0]));

        assertThatThrownBy(() -> saved.load(new Checked()))
                .hasMessage("Checked.cost (/c/cost) must be finite, but is NaN");
        assertThat(Constraints.areDeclared(Unchecked.class)).isFalse();
    }

    @Test
    void aGetterThatThrowsIsACallbackFailure() {
        assertThatThrownBy(() -> Saved.describe(new Throwing()))
                .isInstanceOf(CallbackException.class)
                .hasMessageStartingWith("Throwing.isStable() threw")
                .hasCauseInstanceOf(ArithmeticException.class);
    }

    @Test
    void listenersAreOrderedByPriority() {
        Object late = new Late();
        Object early = new Early();
        Object inherits = new Early() {};

        assertThat(Mapper.byPriority(List.of("b", late, inherits, "a", early)))
                .containsExactly(inherits, early, late, "b", "a");
    }
}
