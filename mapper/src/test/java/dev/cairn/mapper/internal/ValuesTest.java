package dev.cairn.mapper.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.PerPiece;
import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ValuesTest {
    enum Scheme {
        EULER {
            @Override
            public String toString() {
                return "first order";
            }
        },
        LEAPFROG
    }

    record Node(String name, List<Node> children) {}

    record Everything(
            boolean flag,
            byte small,
            short medium,
            char letter,
            int count,
            long big,
            float single,
            double precise,
            Integer boxed,
            String text,
            Scheme scheme,
            Instant when,
            Duration span,
            UUID run,
            boolean[] flags,
            char[] letters,
            double[][] ragged,
            Long[] holes,
            String[] words,
            List<Float> floats,
            List<? extends List<Short>> lists,
            List<String>[] generic,
            Map<String, Node> trees,
            String absent) {}

    @Checkpointed("run")
    static final class Run {
        @Attribute
        private Everything details;

        @PerPiece(name = "rng")
        long seed;
    }

    @Checkpointed("v")
    static final class Loose {
        @Attribute
        String text = "";

        @Attribute
        double[] numbers = {};

        @Attribute
        Node tree = new Node("", List.of());

        @Attribute
        Map<String, Double> map = new LinkedHashMap<>();

        @Attribute
        List<Integer> list = new ArrayList<>();
    }

    @Test
    @SuppressWarnings("unchecked")
    void everyTypeComesBack() {
        Run run = new Run();
        run.seed = Long.MIN_VALUE;
        run.details = new Everything(
                true,
                (byte) -3,
                (short) -300,
                '\uffee',
                -7,
                1L << 60,
                -0.0f,
                Double.MIN_VALUE,
                null,
                "Größe 温度 \uD83C\uDF0A",
                Scheme.EULER,
                Instant.MAX,
                Duration.ofNanos(-1),
                new UUID(1, -2),
                new boolean[] {true, false},
                new char[] {'\0', '\ud800'},
                new double[][] {{1}, {}, null, {2, 3}},
                new Long[] {1L, null},
                new String[] {"a", null},
                List.of(-1.5f),
                List.of(List.of((short) -1), List.of()),
                new List[] {List.of("x")},
                Map.of("", new Node("a", List.of(new Node("b", List.of())))),
                null);

        Saved saved = Saved.of(run);
        Run loaded = saved.create(Run.class);

        assertThat(loaded).usingRecursiveComparison().isEqualTo(run);
        assertThat(Saved.of(loaded).piece()).isEqualTo(saved.piece());
        assertThat(saved.piece().record().values()).containsOnlyKeys("rng");
        assertThat(((Value.Struct) saved.piece().attributes().get("details")).members())
                .containsEntry("scheme", new Value.Text("EULER"))
                .containsEntry("single", new Value.Scalar(ElementType.FLOAT, Integer.MIN_VALUE))
                .containsEntry(
                        "floats", new Value.Numbers(ElementType.FLOAT, new byte[] {0, 0, (byte) 0xc0, (byte) 0xbf}))
                .containsEntry("absent", new Value.Null());
    }

    @Test
    void loadedListsAndMapsAreMutableAndInOrder() {
        Loose loose = new Loose();
        loose.map.put("z", 1.0);
        loose.map.put("a", null);
        loose.list = List.of(1);

        Loose loaded = Saved.of(loose).create(Loose.class);
        loaded.map.put("m", 2.0);
        loaded.list.add(2);

        assertThat(loaded.map.keySet()).containsExactly("z", "a", "m");
        assertThat(loaded.list).containsExactly(1, 2);
    }

    @Test
    void refusesWhatAFileCannotHold() {
        assertRefused(loose -> loose.text = null, MappingException.class, "Loose.text (/v/text) is null");
        assertRefused(loose -> loose.text = "a\0b", MappingException.class, "Loose.text (/v/text)");
        assertRefused(loose -> loose.map.put("\ud800", 1.0), MappingException.class, "Loose.map (/v/map)");
        assertRefused(loose -> loose.map.put(null, 1.0), MappingException.class, "null key");
        assertRefused(loose -> loose.text = "温".repeat(3 << 20), LimitException.class, "Loose.text (/v/text)");
        assertRefused(loose -> loose.numbers = new double[1 << 20], LimitException.class, "Loose.numbers");
        assertRefused(
                loose -> loose.list = Collections.nCopies(Integer.MAX_VALUE, 1), LimitException.class, "Loose.list");
    }

    @Test
    @SuppressWarnings("unchecked")
    void refusesCyclesAndPollutedLists() {
        assertRefused(
                loose -> {
                    loose.tree = new Node("", new ArrayList<>());
                    loose.tree.children().add(loose.tree);
                },
                LimitException.class,
                "Loose.tree (/v/tree) is nested more than 16 deep");
        assertRefused(
                loose -> loose.list = (List<Integer>) (List<?>) List.of(1.5), MappingException.class, "Loose.list");
    }

    @Test
    void takesLargeValuesWithinTheLimit() {
        Loose loose = new Loose();
        loose.text = "é".repeat(200_000);
        loose.numbers = new double[1_000_000];

        Loose loaded = Saved.of(loose).create(Loose.class);

        assertThat(loaded.text).isEqualTo(loose.text);
        assertThat(loaded.numbers).isEqualTo(loose.numbers);
    }

    private static void assertRefused(Consumer<Loose> change, Class<?> failure, String message) {
        Loose loose = new Loose();
        change.accept(loose);
        assertThatThrownBy(() -> Saved.describe(loose)).isInstanceOf(failure).hasMessageContaining(message);
    }
}
