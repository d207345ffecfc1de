package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.MappingException;
import dev.cairn.api.SchemaException;
import dev.cairn.session.cases.mistaken.Mistaken;
import dev.cairn.session.cases.sound.Sound;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Classes that change between runs, and classes that are wrong from the start. */
class ClassChangesTest extends OnThreads {
    @Checkpointed("flow")
    record Old(
            @Decomposition Block block,
            @FieldArray float[] rho,
            @FieldArray int[] marks,
            @FieldArray long[] scratch,
            @Attribute int step,
            @Attribute String obsolete,
            @PerPiece float cost) {}

    @Checkpointed("flow")
    static final class Current {
        @Decomposition
        Block block;

        @FieldArray(formerly = "rho")
        double[] density;

        @FieldArray
        LongBuffer marks;

        @FieldArray
        double @Nullable [] tracer;

        @Attribute
        long step;

        @Attribute
        @Nullable
        String scheme = "upwind";

        @PerPiece
        double cost;
    }

    @BeforeEach
    void commitTheOldClass() {
        save(
                2,
                rank -> List.of(new Old(
                        span(2, rank, rank + 1),
                        new float[] {0.1f + rank},
                        new int[] {Integer.MIN_VALUE + rank},
                        new long[1],
                        12,
                        "gone",
                        0.3f)));
    }

    @Test
    void aLoadAdaptsToTheNewClassAndSaysWhatItDid() {
        on(3, (session, rank) -> {
            for (Current flow : session.load(Current.class)) {
                int cell = (int) flow.block.offset()[0];
                assertThat(flow.density).containsExactly((double) (0.1f + cell));
                assertThat(flow.marks.get(0)).isEqualTo(Integer.MIN_VALUE + cell);
                assertThat(flow.tracer).isNull();
                assertThat(List.of(flow.step, flow.scheme, flow.cost)).containsExactly(12L, "upwind", (double) 0.3f);
            }
            commit(session);
        });

        assertThat(stored("flow/density")).containsExactly(0.1f, 1.1f);
        Map.of(
                        "scratch",
                        "left out",
                        "obsolete",
                        "left out",
                        "tracer",
                        "default",
                        "scheme",
                        "default",
                        "rho",
                        "former name",
                        "marks",
                        "long",
                        "step",
                        "long",
                        "cost",
                        "double")
                .forEach((member, fate) -> assertThat(notes)
                        .filteredOn(note -> note.contains(member))
                        .singleElement()
                        .asString()
                        .contains(fate));
        assertThat(warnings)
                .containsAll(notes.stream()
                        .filter(note -> !note.contains("left out"))
                        .toList())
                .hasSize(notes.size() - 1);
        assertThat(warnings).last().asString().contains("/flow/scratch", "/flow/obsolete", "pins checkpoint-000001.h5");
    }

    @Test
    void anUnchangedClassLoadsWithNoNotes() {
        assertThat(create(1, Old.class).get(0)).hasSize(2);
        assertThat(notes).isEmpty();
    }

    @Test
    void aChangeThatCouldLosePrecisionIsRefusedWhateverTheValues() {
        @Checkpointed("flow")
        record Narrower(
                @Decomposition Block block, @FieldArray int[] scratch) {}
        @Checkpointed("flow")
        record Rounded(
                @Decomposition Block block, @FieldArray double[] scratch) {}
        @Checkpointed("flow")
        record Floating(@Attribute float step) {}
        Map.of(Narrower.class, "scratch", Rounded.class, "scratch", Floating.class, "step")
                .forEach((type, member) -> assertThat(failure(2, (session, rank) -> session.load(type)))
                        .isInstanceOf(SchemaException.class)
                        .hasMessageContaining(member));
    }

    @Test
    void aScanReportsAllMistakesOfAllClassesAtOnce() {
        assertThatThrownBy(builder().scan(Sound.class.getPackageName(), Mistaken.class.getPackageName())::build)
                .isInstanceOf(MappingException.class)
                .hasMessageContainingAll("worker", "Thread", "twin", "Castor", "Pollux", "flux", "faces");
    }

    @Test
    void aScanAcceptsSoundClasses() {
        cairn = builder().scan(Sound.class.getPackageName()).build();
        save(new Sound(1));
        assertThat(create(1, Sound.class).get(0)).containsExactly(new Sound(1));
    }

    @Test
    void persistRefusesAnObjectThatIsNotCheckpointed() {
        assertThat(failure(1, (session, rank) -> session.persist("text")))
                .isInstanceOf(MappingException.class)
                .hasMessageContaining("@Checkpointed");
    }
}
