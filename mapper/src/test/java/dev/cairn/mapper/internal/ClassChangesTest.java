package dev.cairn.mapper.internal;

import static dev.cairn.mapper.internal.Saved.MAPPER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.StoredGroup;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassChangesTest {
    record OldOptions(int order, String dropped) {}

    record NewOptions(
            long order,
            @Nullable String added,
            @jakarta.annotation.Nullable int retries) {}

    record StrictOptions(int order, String added) {}

    enum Mode {
        FAST
    }

    @Checkpointed("zone")
    static final class Old {
        @Id
        int id = 7;

        @Attribute
        int step = -3;

        @Attribute
        float dt = 0.1f;

        @Attribute
        long big = 1;

        @Attribute
        int[] counts = {-1, 2};

        @Attribute
        String mode = "SLOW";

        @Attribute
        @Nullable
        String unset;

        @Attribute
        OldOptions options = new OldOptions(2, "x");

        @PerPiece
        int seed = 5;

        @FieldArray(units = "K")
        float[] t = {1.5f};

        @FieldArray(components = 2)
        int[] pairs = new int[4];

        @FieldArray
        @Nullable
        int[] none;
    }

    @Checkpointed("zone")
    static final class New {
        @Id
        long id = 7;

        @Attribute
        long step;

        @Attribute(formerly = {"delta", "dt"})
        double timeStep;

        @Attribute
        List<Double> counts;

        @Attribute
        @Nullable
        String unset = "present";

        @Attribute
        @jakarta.annotation.Nullable
        int added = 9;

        @Attribute
        NewOptions options;

        @FieldArray(formerly = "t", units = "degC")
        double[] temperature;

        @FieldArray
        double @Nullable [] pressure = {8};
    }

    @Checkpointed("zone")
    record Narrowed(@Attribute int big) {}

    @Checkpointed("zone")
    record Rounded(@Attribute double big) {}

    @Checkpointed("zone")
    record RoundedList(@Attribute float[] counts) {}

    @Checkpointed("zone")
    record Truncated(@FieldArray long[] t) {}

    @Checkpointed("zone")
    record Retyped(@Attribute String step) {}

    @Checkpointed("zone")
    record Timed(@Attribute Instant mode) {}

    @Checkpointed("zone")
    record Enumerated(@Attribute Mode mode) {}

    @Checkpointed("zone")
    record Required(@Attribute String unset) {}

    @Checkpointed("zone")
    record RequiredArray(@FieldArray int[] none) {}

    @Checkpointed("zone")
    record Unboxed(@Attribute @jakarta.annotation.Nullable int unset) {}

    @Checkpointed("zone")
    record Added(@Attribute int added) {}

    @Checkpointed("zone")
    record AddedArray(@FieldArray int[] added) {}

    @Checkpointed("zone")
    record AddedPerPiece(@PerPiece int added) {}

    @Checkpointed("zone")
    record AddedComponent(@Attribute StrictOptions options) {}

    @Checkpointed("zone")
    record Transposed(
            @FieldArray(components = 2, componentsFirst = true)
            int[] pairs) {}

    @Checkpointed("zone")
    record Regrouped(@FieldArray(components = 4) int[] pairs) {}

    @Checkpointed("zone")
    record Deepened(@FieldArray float[][] t) {}

    @Test
    void aChangedClassLoadsAndSaysWhatChanged() {
        New state = new New();
        Saved saved = Saved.of(new Old());
        assertThat(saved.fill(state).targets()).singleElement().satisfies(target -> {
            assertThat(target.path()).isEqualTo("/zone/7/t");
            assertThat(target.traits().type()).isEqualTo(ElementType.DOUBLE);
        });

        List<String> notes = saved.load(state);

        assertThat(state.step).isEqualTo(-3);
        assertThat(state.timeStep).isEqualTo((double) 0.1f);
        assertThat(state.counts).containsExactly(-1.0, 2.0);
        assertThat(state.unset).isNull();
        assertThat(state.added).isEqualTo(9);
        assertThat(state.options).isEqualTo(new NewOptions(2, null, 0));
        assertThat(state.temperature).containsExactly(1.5);
        assertThat(state.pressure).containsExactly(8);
        assertThat(notes)
                .noneMatch(note -> note.contains("7"))
                .contains(
                        "New.step (/zone/<id>/step) was widened from int to long.",
                        "New.timeStep (/zone/<id>/timeStep) was loaded from its former name \"dt\".",
                        "New.added (/zone/<id>/added) is not in the checkpoint, and was left at its default.",
                        "NewOptions.dropped in New.options (/zone/<id>/options) is stored, but is no longer a component, and was left out.",
                        "New.temperature (/zone/<id>/temperature) is stored in \"K\", not \"degC\", and was not converted.")
                .filteredOn(note -> note.startsWith("The stored"))
                .containsExactly(
                        "The stored attribute /zone/<id>/big has no member in New, and was left out.",
                        "The stored attribute /zone/<id>/mode has no member in New, and was left out.",
                        "The stored array /zone/<id>/pairs has no member in New, and was left out.",
                        "The stored per-piece value /zone/<id>/seed has no member in New, and was left out.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Narrowed       | Narrowed.big (/zone/7/big) is stored as long
            Rounded        | not every long is exactly a value of type double
            RoundedList    | not every int is exactly a value of type float
            Truncated      | Truncated.t (/zone/7/t) is stored as float
            Retyped        | is stored as int, which does not load as String
            Timed          | which does not load as Instant
            Enumerated     | "SLOW", which is no constant of Mode
            Required       | is stored as null; mark it @Nullable
            RequiredArray  | is stored as null; mark it @Nullable
            Unboxed        | is stored as null, which does not load as int
            Added          | is not in the checkpoint
            AddedArray     | is not in the checkpoint
            AddedPerPiece  | is not in the checkpoint
            AddedComponent | StrictOptions.added in AddedComponent.options
            Transposed     | declare its components as they were stored
            Regrouped      | declare its components as they were stored
            Deepened       | is nested 2 deep
            """)
    void refusesWhatWouldLoseData(String name, String message) throws ClassNotFoundException {
        Class<?> type = Class.forName(getClass().getName() + "$" + name);
        Saved saved = Saved.of(new Old());

        assertThatThrownBy(() -> MAPPER.create(type, saved.group(), saved.match()))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining(message);
    }

    @Test
    void saysWhenTheWholeGroupIsMissing() {
        StoredGroup none = new StoredGroup(
                "/zone/7", 0, Map.of(), Map.of(), Set.of(), Set.of(), Map.of(), Set.of(), name -> null, null);

        assertThatThrownBy(() -> MAPPER.fill(new New(), none, Saved.UNMATCHED))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("has no group /zone/7");
    }
}
