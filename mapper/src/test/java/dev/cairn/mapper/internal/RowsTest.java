package dev.cairn.mapper.internal;

import static dev.cairn.mapper.internal.Saved.MAPPER;
import static dev.cairn.mapper.internal.Saved.UNMATCHED;
import static dev.cairn.mapper.internal.Saved.box;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.LimitException;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RowsTest {
    @Checkpointed("p")
    static final class Particles {
        @Decomposition
        Rows rows;

        @FieldArray
        double[] mass;

        @FieldArray(components = 3, componentsFirst = true)
        float[] velocity;

        @FieldArray(components = 2)
        int[][] cell;

        @PerPiece
        @Nullable
        Long seed;

        Particles(int count) {
            rows = Rows.of(count);
            mass = new double[count];
            velocity = new float[3 * count];
            cell = new int[count][2];
        }
    }

    @Checkpointed("patch")
    static class Patch {
        @Decomposition
        Block faces = box(5);

        @Decomposition
        Block cells = box(4);

        @Decomposition
        Rows ions = Rows.of(0);

        @FieldArray(on = "ions")
        double[] x = {};
    }

    static final class CostedPatch extends Patch {
        @PerPiece
        double cost;
    }

    static final class TracedPatch extends Patch {
        @Decomposition
        @Nullable
        Rows tracers;

        @FieldArray(on = "tracers")
        @Nullable
        int[] tags;
    }

    @Checkpointed("p")
    record Counted(@Decomposition Rows rows) {}

    @Checkpointed("p")
    static final class Counter {
        @Decomposition(formerly = "rows")
        Rows count;
    }

    @Checkpointed("p")
    record Mapped(@Decomposition IndexMap map, @FieldArray double[] mass) {}

    @Checkpointed("p")
    static final class Masses {
        @Decomposition
        Rows share;

        @FieldArray
        double[] mass;
    }

    @Test
    void unmatchedRowsAreSharedEvenlyInOrder() {
        Saved saved = Saved.of(new Particles(10));
        List<Rows> shares = new ArrayList<>();
        for (int holder = 0; holder < 4; holder++) {
            Particles particles = new Particles(0);
            particles.seed = 7L;
            Filling filling = saved.fill(particles, new Match(null, holder, 4));
            filling.apply(new HashSet<>());
            shares.add(particles.rows);
            assertThat(particles.velocity).hasSize(3 * particles.rows.count());
            assertThat(particles.cell).hasDimensions(particles.rows.count(), 2);
            assertThat(particles.seed).isEqualTo(7);
            assertThat(Saved.notesOf(filling)).singleElement().asString().contains("Particles.seed", "no matching");
        }
        assertThat(shares).containsExactly(Rows.of(3, 0, 10), Rows.of(3, 3, 10), Rows.of(2, 6, 10), Rows.of(2, 8, 10));
    }

    @Test
    void longEnoughArraysAreReused() {
        Particles source = new Particles(2);
        source.rows = Rows.of(2, 5, 9);
        Particles particles = new Particles(4);
        double[] mass = particles.mass;
        int[][] cell = particles.cell;
        particles.velocity = new float[7];

        Saved.of(source).load(particles);

        assertThat(particles.rows).isEqualTo(Rows.of(2, 5, 9));
        assertThat(particles.mass).isSameAs(mass);
        assertThat(particles.cell).isSameAs(cell);
        assertThat(particles.velocity).as("7 elements have no whole stride").hasSize(6);
    }

    @Test
    void rowsWithoutArraysTakeTheStoredTotal() {
        Counter counter = new Counter();
        Saved.of(new Counted(Rows.of(5))).fill(counter, new Match(null, 1, 2)).apply(new HashSet<>());
        assertThat(counter.count).isEqualTo(Rows.of(2, 3, 5));

        Saved huge = Saved.of(new Counted(Rows.of(0, 0, 1L << 32)));
        assertThatThrownBy(() -> huge.fill(counter, UNMATCHED)).isInstanceOf(LimitException.class);
    }

    @Test
    void rowsCanShareOutWhatAnIndexMapStored() {
        Saved saved = Saved.of(new Mapped(IndexMap.of(3, new long[] {0, 1, 2}), new double[3]));
        Masses masses = new Masses();

        saved.fill(masses, new Match(saved.piece().record(), 1, 2)).apply(new HashSet<>());

        assertThat(masses.share).isEqualTo(Rows.of(1, 2, 3));
    }

    @Test
    void besideABlockRowsNeedTheirPiece() {
        CostedPatch source = new CostedPatch();
        source.ions = Rows.of(1);
        source.x = new double[] {4};
        Saved saved = Saved.of(source);
        Patch patch = new Patch();

        assertThat(MAPPER.outline(patch))
                .isEqualTo(new Outline("/patch", "/patch", List.of(box(4), box(5)), true, false));
        assertThatThrownBy(() -> saved.fill(patch, UNMATCHED))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("Patch.ions (/patch) belongs to one piece");
        saved.load(patch);
        assertThat(patch.x).containsExactly(4);

        CostedPatch idle = new CostedPatch();
        idle.cells = Block.of(new long[] {4}, new long[1], new long[1]);
        idle.faces = idle.cells;
        assertThatThrownBy(() -> saved.fill(idle, UNMATCHED)).hasMessageContaining("CostedPatch.cost (/patch/cost)");
        patch.cells = idle.cells;
        patch.faces = idle.cells;
        saved.fill(patch, UNMATCHED).apply(new HashSet<>());
        assertThat(patch.ions).isEqualTo(Rows.of(0, 0, 1));
    }

    @Test
    void aNullableDecompositionMayBeNewOrNull() {
        TracedPatch patch = new TracedPatch();
        patch.tracers = Rows.of(1);
        patch.tags = new int[1];

        assertThat(Saved.of(new Patch()).load(patch)).hasSize(2);
        assertThat(patch.tracers).isEqualTo(Rows.of(1));

        assertThat(Saved.of(new TracedPatch()).load(patch)).isEmpty();
        assertThat(patch.tracers).isNull();
        assertThat(patch.tags).isNull();

        patch.tags = new int[1];
        assertThatThrownBy(() -> Saved.describe(patch)).hasMessageContaining("\"tracers\", which is null");
    }
}
