package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Id;
import dev.cairn.api.SchemaException;
import dev.cairn.api.Slip;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Classes of rows and of pieces change between runs. */
class TableChangesTest extends Strictly {
    enum Before {
        A,
        B
    }

    enum After {
        B,
        C,
        A
    }

    enum Fewer {
        A
    }

    record Old(int id, float mass, Before kind, int[] links, Double charge) {}

    private static final List<Old> ROWS =
            List.of(new Old(1, 0.5f, Before.A, new int[] {4}, 1.0), new Old(2, 1.5f, Before.B, new int[] {5}, null));

    private <T> List<T> loadAs(Class<T> type) {
        List<T> rows = new ArrayList<>();
        on(1, (session, rank) -> {
            session.bindTable("t", type, rows);
            session.load();
        });
        return rows;
    }

    private <T> void saveAs(Class<T> type, List<T> rows) {
        on(1, (session, rank) -> {
            session.bindTable("t", type, rows);
            commit(session);
        });
    }

    static class Grown {
        long id;

        @Attribute(formerly = "mass")
        double weight;

        After kind;
        List<Long> links;
        Double charge;

        @Nullable
        String note = "new";
    }

    @Test
    void fieldsMayBeWidenedRenamedAndAdded() {
        saveAs(Old.class, ROWS);
        assertThat(loadAs(Grown.class))
                .extracting(row -> row.id + " " + row.weight + row.kind + row.links + row.charge + row.note)
                .containsExactly("1 0.5A[4]1.0new", "2 1.5B[5]nullnew");
        assertThat(String.join("\n", notes))
                .contains(
                        "Grown.id (/t/id) was widened from int to long",
                        "former name \"mass\"",
                        "Grown.note (/t/note) is not in the checkpoint");
    }

    record Narrow(short id, float mass, Before kind, int[] links, Double charge) {}

    record Added(int id, float mass, Before kind, int[] links, Double charge, int age) {}

    record Dropped(int id, Before kind, int[] links, Double charge) {}

    record Unboxed(int id, float mass, Before kind, int[] links, double charge) {}

    record Shrunk(int id, float mass, Fewer kind, int[] links, Double charge) {}

    record AsBytes(int id, float mass, byte[] kind, int[] links, Double charge) {}

    record AsObject(Old id, float mass, Before kind, int[] links, Double charge) {}

    static Stream<Arguments> refused() {
        return Stream.of(
                Arguments.of(Narrow.class, "Narrow.id (/t/id) is stored as int"),
                Arguments.of(Added.class, "Added.age (/t/age) is not in the checkpoint"),
                Arguments.of(Dropped.class, "Dropped.mass (/t/mass) is stored, but is no longer a field"),
                Arguments.of(Unboxed.class, "Unboxed.charge (/t/charge) is stored with nulls"),
                Arguments.of(Shrunk.class, "\"B\", which is no constant of Fewer"),
                Arguments.of(AsBytes.class, "AsBytes.kind (/t/kind) is stored as text"),
                Arguments.of(AsObject.class, "AsObject.id (/t/id) is stored as int"));
    }

    @ParameterizedTest
    @MethodSource("refused")
    void whatWouldLoseSomethingIsRefused(Class<?> type, String message) {
        saveAs(Old.class, ROWS);
        assertThatThrownBy(() -> loadAs(type)).hasMessageContaining(message);
    }

    @Test
    void aDroppedFieldMayBeAllowed() {
        saveAs(Old.class, ROWS);
        cairn = builder().allow(Slip.DROPPED_STATE, "t/mass").build();
        on(1, (session, rank) -> {
            List<Dropped> rows = new ArrayList<>();
            session.bindTable("t", Dropped.class, rows);
            session.load();
            assertThat(rows).extracting(Dropped::id).containsExactly(1, 2);
            commit(session);
        });
    }

    interface Animal {}

    record Wolf(int age) implements Animal {}

    record Sheep(int age, int wool) implements Animal {}

    interface Beast {}

    record Hound(int age, @jakarta.annotation.Nullable int wool) implements Beast {}

    record Ewe(int age, int wool) implements Beast {}

    @Test
    void aSubclassIsRenamedOnTheBuilder() {
        saveAs(Animal.class, List.of(new Wolf(1), new Sheep(2, 3)));
        assertThatThrownBy(() -> loadAs(Beast.class)).hasMessageContaining("renamedClass(\"" + Sheep.class.getName());
        cairn = builder()
                .renamedClass(Wolf.class.getName(), Hound.class)
                .renamedClass(Sheep.class.getName(), Ewe.class)
                .build();
        assertThat(loadAs(Beast.class)).containsExactly(new Hound(1, 0), new Ewe(2, 3));
        assertThat(notes).anyMatch(note -> note.startsWith("Hound.wool (/t/wool) is not in the checkpoint"));
    }

    @Checkpointed("zone")
    static class Zone {
        @Id
        int id;

        @Attribute
        int cells = 4;
    }

    static class Wall extends Zone {
        @Attribute
        double friction;
    }

    static class Inflow extends Zone {}

    @Checkpointed("zone")
    abstract static class Part {
        @Id
        int id;

        @Attribute
        int cells;
    }

    static class Fluid extends Part {}

    private static Zone zone(Zone zone, int id) {
        zone.id = id;
        return zone;
    }

    @Test
    void piecesComeBackAsTheirOwnSubclasses() {
        Wall wall = new Wall();
        wall.friction = 0.3;
        save(2, rank -> rank == 0 ? List.of(zone(new Zone(), 0), zone(wall, 1)) : List.of(zone(new Inflow(), 2)));
        List<Zone> zones = create(1, Zone.class).get(0);
        assertThat(zones).<Class<?>>extracting(Object::getClass).containsExactly(Zone.class, Wall.class, Inflow.class);
        assertThat(((Wall) zones.get(1)).friction).isEqualTo(0.3);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aPieceOfAnotherClassLoadsAsTheNamedOneWithAWarning() {
        save(zone(new Zone(), 0), zone(new Inflow(), 1), zone(new Zone() {}, 2));
        assertThat(failure(1, (session, rank) -> session.load(Part.class))).hasMessageContaining("abstract");
        cairn = Cairn.builder()
                .directory(directory)
                .onWarning((rank, message) -> warnings.add(message))
                .build();
        assertThat(create(1, Fluid.class).get(0)).hasSize(3);
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("Inflow", "is gone, or is no subclass of Fluid", "loaded as a plain Fluid");
        assertThat(create(1, Zone.class).get(0))
                .<Class<?>>extracting(Object::getClass)
                .containsExactly(Zone.class, Inflow.class, Zone.class);
        assertThat(warnings.get(1)).contains("cannot be made");
    }

    @Test
    void theSubclassOfAPieceIsRenamedOnTheBuilder() {
        save(zone(new Inflow(), 1));
        assertThat(failure(1, (session, rank) -> session.load(Part.class)))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("renamedClass");
        cairn = builder().renamedClass(Inflow.class.getName(), Fluid.class).build();
        assertThat(create(1, Part.class).get(0)).singleElement().isInstanceOf(Fluid.class);
    }
}
