package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.api.Block;
import dev.cairn.api.LayoutException;
import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Rows;
import dev.cairn.api.Session;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Names and ids are users' text: each either comes back as it was, or gets a clear error. */
class NamesTest extends OnThreads {
    private static final List<String> ACCEPTED = List.of(
            "a",
            "A",
            " a",
            "a ",
            " ",
            "two words",
            "a.b",
            "...",
            "..a",
            ".hidden",
            ".cairn2",
            "back\\slash",
            "%2F",
            "$(id) `id` 'q' \"q\"",
            "-rf",
            "*?",
            "?",
            "007",
            "7",
            "\u00e9",
            "e\u0301",
            "крыло",
            "翼",
            "جناح",
            "🌊",
            "x".repeat(255),
            "x".repeat(256),
            "x".repeat(1024),
            "翼".repeat(341));

    @Checkpointed("zone")
    record Zone(
            @Id String name,
            @Decomposition Block block,
            @FieldArray int[] cells,
            @Attribute int number) {
        static Zone of(String name, int number) {
            return new Zone(name, span(1, 0, 1), new int[] {number}, number);
        }
    }

    static Stream<String> refused() {
        return Stream.of(
                "",
                ".",
                "..",
                ".cairn",
                "a/../b",
                "../up",
                "a//b",
                "a/",
                "nul\0",
                "line\nbreak",
                "half\ud83c",
                "x".repeat(1025),
                "翼".repeat(342));
    }

    @Test
    void idsPathsAndTagsComeBackAsTheyWereInCairnAndInH5py() throws IOException {
        on(3, (session, rank) -> {
            session.begin();
            for (int number = rank; number < ACCEPTED.size(); number += 3) {
                String name = ACCEPTED.get(number);
                session.persist(Zone.of(name, number));
                session.write("written/" + name, Rows.of(1), new int[] {number});
                session.tag(name, name);
            }
            session.commit();
        });

        List<Zone> zones = create(2, Zone.class).stream().flatMap(List::stream).toList();
        assertThat(zones).extracting(Zone::name).containsExactlyInAnyOrderElementsOf(ACCEPTED);
        assertThat(zones)
                .allMatch(
                        zone -> ACCEPTED.get(zone.cells()[0]).equals(zone.name()) && zone.number() == zone.cells()[0]);
        assertThat(cairn.checkpoints().get(0).tags()).containsOnlyKeys(ACCEPTED);
        assertThat(Judges.h5py("""
                        import sys, h5py
                        file = h5py.File(sys.argv[1])
                        print(*sorted(file))
                        for name, zone in sorted(file["zone"].items(), key=lambda item: item[1].attrs["number"]):
                            assert zone["cells"][0] == file["written"][name][0] == zone.attrs["number"], name
                            assert file.attrs[name] == name, name
                            print(name)
                        """, newest())).isEqualTo(".cairn written zone\n" + String.join("\n", ACCEPTED) + "\n");
        assertThat(Judges.h5dump("-H", newest())).contains("two words");
    }

    @Test
    void numericIdsOfAnySignNameTheirGroups() {
        @Checkpointed("level")
        record Level(@Id long id, @Attribute int value) {}
        List<Level> levels =
                List.of(new Level(Long.MIN_VALUE, 1), new Level(-1, 2), new Level(0, 3), new Level(Long.MAX_VALUE, 4));
        save(levels.toArray());
        assertThat(create(1, Level.class).get(0)).isEqualTo(levels);
    }

    @ParameterizedTest(name = "text {index}")
    @MethodSource("refused")
    void textThatCouldMeanAnotherPlaceIsRefusedAtOnce(String name) {
        try (Session session = cairn.openSession()) {
            session.begin();
            assertRefused(() -> session.persist(Zone.of(name, 0)));
            assertRefused(() -> session.write("written/" + name, Rows.of(1), new int[1]));
            assertRefused(() -> session.writeLazily(name, Rows.of(1), int[].class, () -> new int[1]));
            assertRefused(() -> session.tag(name, "value"));
            assertRefused(() -> cairn.forRun(name));
        }
        assertThat(files()).isEmpty();
    }

    private static void assertRefused(Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfAny(MappingException.class, LimitException.class)
                .hasMessageMatching(".{40,400}");
    }

    @Test
    void aSlashInAnIdOrARunReachesNoOtherGroupOrDirectory() {
        assertThat(failure(1, (session, rank) -> session.persist(Zone.of("a/b", 0))))
                .hasMessageContainingAll("\"a/b\"", "slash");
        assertRefused(() -> cairn.forRun(directory.resolve("elsewhere").toString()));
        assertRefused(() -> cairn.forRun("checkpoint-000001.h5"));
    }

    @Test
    void aPathCannotBeBothAnArrayAndAGroup() {
        assertThat(failure(2, (session, rank) -> {
                    session.begin();
                    if (rank == 0) {
                        session.persist(Zone.of("a", 0));
                    } else {
                        session.write("zone", Rows.of(1), new int[1]);
                    }
                    session.commit();
                }))
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining("/zone would be both");
        assertThat(files()).isEmpty();
    }
}
