package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Finite;
import dev.cairn.annotations.PerPiece;
import dev.cairn.annotations.Route;
import dev.cairn.annotations.Table;
import dev.cairn.api.CairnException;
import dev.cairn.api.MappingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a table cannot keep exactly is refused by name, before anything is written. */
class TableRefusalsTest extends Strictly {
    interface Located {}

    static class Spot implements Located {
        @Finite
        double x;
    }

    static class Body implements Located {
        long id;
        Spot spot = new Spot();
        Located target;
        double[] history = {};
        String name = "";
        Random random;
    }

    static class Moon extends Body {}

    @Checkpointed("sky")
    static class Sky {
        @Table
        final List<Body> bodies = new ArrayList<>();

        @Table
        final List<Body> visitors = new ArrayList<>();

        @Attribute
        Random random = new Random(1);

        Sky(int count, boolean rising) {
            for (int i = 0; i < count; i++) {
                bodies.add(new Body());
                bodies.get(i).id = rising ? i : i % 7;
            }
        }

        Body at(int row) {
            return bodies.get(row);
        }
    }

    private static Arguments slip(Consumer<Sky> change, String... words) {
        return Arguments.of(change, words);
    }

    static Stream<Arguments> slips() {
        return Stream.of(
                slip(
                        sky -> sky.at(1500).spot = sky.at(3).spot,
                        "In row 1500, Body.spot",
                        "same Spot",
                        "an earlier row"),
                slip(sky -> sky.at(9).target = sky.at(9).spot, "Body.target", "Body.spot", "same Spot"),
                slip(
                        sky -> sky.at(2).history = sky.at(1).history = new double[1],
                        "In row 2, Body.history",
                        "same double[]"),
                slip(sky -> sky.bodies.add(sky.at(0)), "In row 2000, Sky.bodies", "same Body"),
                slip(sky -> sky.visitors.add(sky.at(700)), "Sky.visitors", "Sky.bodies", "same Body"),
                slip(sky -> sky.at(4).target = sky.at(5), "In row 4, Body.target", "another Body", "transient", "key"),
                slip(sky -> sky.at(4).target = sky.at(4), "In row 4, Body.target", "cycle"),
                slip(sky -> sky.at(4).target = new Moon(), "Body.target"),
                slip(sky -> sky.at(6).random = sky.random, "Body.random", "Sky.random", "same Random"),
                slip(sky -> sky.at(6).name = "a\0", "Body.name", "NUL"),
                slip(sky -> sky.at(8).spot.x = Double.NaN, "/sky/bodies/spot/x is @Finite", "[8]"));
    }

    @ParameterizedTest
    @MethodSource("slips")
    void aSlipIsRefusedEvenAfterASoundCommit(Consumer<Sky> change, String[] words) {
        for (boolean rising : new boolean[] {true, false}) {
            Sky sky = new Sky(2000, rising);
            on(1, (session, rank) -> {
                session.persist(sky);
                session.load();
                sky.bodies.clear();
                sky.visitors.clear();
                sky.bodies.addAll(new Sky(2000, rising).bodies);
                commit(session);
                List<String> before = files();
                change.accept(sky);
                if (words.length == 1) {
                    sky.bodies.add((Body) sky.at(4).target);
                }
                assertThatThrownBy(() -> commit(session))
                        .isInstanceOf(CairnException.class)
                        .hasMessageContainingAll(words);
                assertThat(files()).isEqualTo(before);
            });
        }
    }

    @Test
    void aRefusalOnOneRankFailsAll() {
        assertThat(failure(3, (session, rank) -> {
                    Sky sky = new Sky(4, true);
                    sky.at(1).spot = sky.at(rank == 2 ? 0 : 1).spot;
                    commit(session, sky);
                }))
                .isInstanceOf(MappingException.class)
                .hasMessageContainingAll("rank 2", "Body.spot");
    }

    static class Link {
        Link next;
        Thread worker;
        Object anything;
        SplittableRandom random;

        @PerPiece
        int seed;

        final transient double[] scratch;

        Link(int size) {
            scratch = new double[size];
        }
    }

    @Checkpointed("chain")
    static class Chain {
        @Table(key = "number")
        List<Link> links;

        @Table
        double[] numbers;

        @Table
        Map<String, Spot> byName;

        @Route
        long[] cellOf(Link link) {
            return new long[1];
        }
    }

    @Test
    void persistReportsAllThatTheTypesShow() {
        assertThat(failure(1, (session, rank) -> session.persist(new Chain())))
                .isInstanceOf(MappingException.class)
                .hasMessageContainingAll(
                        "Link.next in Chain.links (/chain/links) refers to another Link",
                        "Link.worker",
                        "Link.scratch is final and transient",
                        "converter()",
                        "Link.anything",
                        "Link.random",
                        "java.util.Random",
                        "@PerPiece has no meaning",
                        "the key \"number\"",
                        "Chain.numbers",
                        "Chain.byName",
                        "has no Block");
    }

    record Species(String name) {}

    static class Atom {
        Species species;
        List<Integer> bonds = List.of();
    }

    @Checkpointed("matter")
    static class Matter {
        @Table
        List<Atom> atoms = new ArrayList<>(List.of(new Atom(), new Atom()));
    }

    @Test
    void valuesMayBeShared() {
        Matter matter = new Matter();
        matter.atoms.get(0).species = matter.atoms.get(1).species = new Species("Ar");
        save(matter);
        assertThat(restore(new Matter()).atoms)
                .extracting(atom -> atom.species)
                .containsExactly(new Species("Ar"), new Species("Ar"));
    }

    record Holder(List<Integer> numbers, Random random) {}

    @Checkpointed("shelf")
    static class Shelf {
        @Table
        Collection<Holder> rows = new ArrayList<>();

        @PerPiece
        Random[] randoms = {new Random(1)};

        @Attribute
        List<Set<String>> groups = List.of();
    }

    private Throwable refusalOf(Consumer<Shelf> change) {
        Shelf shelf = new Shelf();
        change.accept(shelf);
        return refusal(shelf);
    }

    @Test
    void whatALoadCouldNotMakeAgainIsRefused() {
        List<Integer> shared = Arrays.asList(1, 2);
        assertThat(refusalOf(shelf -> shelf.rows.addAll(List.of(new Holder(shared, null), new Holder(shared, null)))))
                .hasMessageContainingAll("Holder.numbers", "an earlier row");
        assertThat(refusalOf(shelf -> shelf.rows.add(new Holder(null, shelf.randoms[0]))))
                .hasMessageContainingAll("Holder.random", "Shelf.randoms");
        assertThat(refusalOf(shelf -> shelf.rows = new HashMap<String, Holder>().values()))
                .hasMessageContaining("a view of a map");
        assertThat(refusalOf(shelf -> shelf.groups = List.of(new TreeSet<>())))
                .hasMessageContaining("would not keep it sorted");
        Shelf one = new Shelf();
        Shelf other = new Shelf();
        other.randoms = one.randoms.clone();
        assertThat(refusal(one, other)).hasMessageContaining("has the generator of another piece");
        assertThat(failure(1, (session, rank) -> {
                    session.bindValue("shelf/rows/classes", int.class, () -> 1, value -> {});
                    commit(session, one);
                }))
                .hasMessageContaining("/shelf/rows would be both");
    }

    class Inner {}

    @Test
    void anInnerClassOfAnotherObjectIsRefusedWithTheRemedy() {
        assertThat(failure(1, (session, rank) -> session.bindTable("t", Inner.class, new ArrayList<>())))
                .hasMessageContaining("make it a static class");
    }
}
