package dev.cairn.mapper.internal;

import static dev.cairn.mapper.internal.Saved.MAPPER;
import static dev.cairn.mapper.internal.Saved.box;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.api.Block;
import dev.cairn.api.CallbackException;
import dev.cairn.api.MappingException;
import dev.cairn.api.SchemaException;
import jakarta.annotation.PostConstruct;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CreationTest {
    @Checkpointed("zone")
    static class Zone {
        @Id
        final String name;

        @Decomposition
        final Block block;

        @FieldArray
        final double[] t;

        @Attribute
        final int level;

        final double[] scratch;
        double first;

        private Zone(Block cells, String name) {
            this.name = name;
            block = cells;
            t = new double[cells.arrayLength()];
            scratch = t.clone();
            level = 0;
        }

        Zone(String name, Block block, int level) {
            this.name = name;
            this.block = block;
            this.level = level;
            t = new double[block.arrayLength()];
            scratch = null;
        }

        @PostConstruct
        private void ready() {
            first = t[0];
        }
    }

    @Checkpointed("zone")
    static final class Replacing {
        @FieldArray
        double[] t;

        @Decomposition
        Block block;

        @PostConstruct
        void allocate() {
            t = new double[4];
        }
    }

    @Checkpointed("zone")
    record Numbered(@Id int id) {}

    @Checkpointed("zone")
    static final class Sized {
        @Id
        int id;

        Sized(int cells) {}
    }

    @Checkpointed("zone")
    record Fussy(@Attribute int level) {
        Fussy {
            throw new IllegalStateException("no");
        }
    }

    @Checkpointed("x")
    final class Inner {}

    @Checkpointed("x")
    abstract static class Base {}

    @Test
    void createsThroughAConstructorOfKnownMembers() {
        Zone source = new Zone("温度 a.b", box(2).withGhosts(1), 3);
        source.t[0] = 5;

        Zone zone = Saved.of(source).create(Zone.class);

        assertThat(zone.name).isEqualTo(source.name);
        assertThat(zone.block).isEqualTo(source.block);
        assertThat(zone.level).isEqualTo(3);
        assertThat(zone.scratch).hasSize(4);
        assertThat(zone.first).isEqualTo(5);
    }

    @Test
    void postConstructMustKeepLoadedArrays() {
        assertThatThrownBy(() -> saved("a").create(Replacing.class))
                .hasMessageContaining("@PostConstruct method replaced Replacing.t");
    }

    @Test
    void aConstructorRunsOnlyInApply() {
        Saved saved = saved("a");
        Filling filling = MAPPER.create(Fussy.class, saved.group(), saved.match());

        assertThatThrownBy(() -> filling.apply(new HashSet<>()))
                .isInstanceOf(CallbackException.class)
                .hasMessageContaining("The constructor of Fussy")
                .hasCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void aNumericIdComesFromThePath() {
        assertThat(saved("-12").create(Numbered.class)).isEqualTo(new Numbered(-12));
        for (String id : List.of("a", "007", "4000000000")) {
            assertThatThrownBy(() -> saved(id).create(Numbered.class))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContaining(id);
        }
        assertThatThrownBy(() -> saved("12").create(Sized.class)).hasMessageContaining("cannot create Sized");
    }

    @Test
    void tellsTheGroupsOfAClass() {
        List<String> paths = List.of("/zone", "/zone/7", "/zone/7/a", "/zones", "/zones/7", "/zona/7");

        assertThat(paths).filteredOn(MAPPER.groupsOf(Zone.class)).containsExactly("/zone/7");
        assertThat(paths).filteredOn(MAPPER.groupsOf(Replacing.class)).containsExactly("/zone");
        Saved saved = Saved.of(new Inner());
        assertThatThrownBy(() -> saved.create(Inner.class)).hasMessageContaining("static class");
        assertThatThrownBy(() -> saved.create(Base.class)).hasMessageContaining("abstract");
        assertThatThrownBy(() -> MAPPER.groupsOf(String.class)).hasMessageContaining("no @Checkpointed");
    }

    @ParameterizedTest
    @org.junit.jupiter.params.provider.NullSource
    @ValueSource(strings = {"", ".", "..", "a/b", ".cairn", "a\nb"})
    void anIdCannotReachAnotherGroup(String id) {
        assertThatThrownBy(() -> MAPPER.groupOf(new Zone(id, box(1), 0)))
                .isInstanceOf(MappingException.class)
                .hasMessageContaining("Zone.name");
    }

    private static Saved saved(String id) {
        return Saved.of(new Zone(id, box(4), 0));
    }
}
