package dev.cairn.storage.internal.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import dev.cairn.storage.internal.hdf5.Superblock;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Attributes as h5py writes them, and as Cairn does. */
class AttributesTest {
    private static final Value NULL = new Value.Null();

    @TempDir
    Path directory;

    @Test
    void fromH5py() {
        check(Judges::h5py);
    }

    @Test
    void fromTheNewestH5py() {
        check(Judges::conda);
    }

    private void check(BiFunction<String, Object[], String> python) {
        assertThat(python.apply(Judged.script("attributes"), new Object[] {directory}))
                .isEmpty();
        Map<String, Value> expected = Map.ofEntries(
                Map.entry("big-endian", real(-2.5)),
                Map.entry("named", new Value.Scalar(ElementType.SHORT, -7)),
                Map.entry("uint8", new Value.Scalar(ElementType.SHORT, 200)),
                Map.entry("uint32", new Value.Scalar(ElementType.LONG, 4_000_000_000L)),
                Map.entry("half", new Value.Scalar(ElementType.FLOAT, Float.floatToRawIntBits(-1.5f))),
                Map.entry("flag", new Value.Scalar(ElementType.BOOLEAN, 1)),
                Map.entry(" spaced é ", text("Δt")),
                Map.entry("blank", text("")),
                Map.entry("bytes", text("null")),
                Map.entry("words", list(text("null"), text("ab"))),
                Map.entry("fortran", text("a b")),
                Map.entry("terminated", text("ab")),
                Map.entry("one", ints(3)),
                Map.entry("matrix", list(ints(1, 2), ints(3, 4))),
                Map.entry("nothing", NULL),
                Map.entry(
                        "record",
                        new Value.Struct(Map.of(
                                "n", new Value.Scalar(ElementType.BYTE, 1), "pair", ints(2, 3), "name", text("x")))),
                Map.entry("complex", new Value.Struct(Map.of("r", real(1), "i", real(2)))),
                Map.entry("rows", list(ints(1), ints(), ints(2, 3))));
        for (String name : List.of("earliest.h5", "latest.h5")) {
            try (ForeignFile file = Judged.open(directory.resolve(name))) {
                assertThat(file.unreadableAttributes("/data"))
                        .containsOnlyKeys("reference", "huge uint64", "long double", "latin");
                assertThat(file.attributes("/data")).containsExactlyInAnyOrderEntriesOf(expected);
                Map<String, Value> many = file.attributes("/");
                assertThat(many).hasSize(300);
                for (int i = 0; i < 300; i++) {
                    int[] values = new int[name.equals("latest.h5") && i % 100 == 0 ? 20_000 : 500];
                    Arrays.fill(values, i);
                    assertThat(many.get(Integer.toString(i))).isEqualTo(ints(values));
                }
            }
        }
    }

    @Test
    void whatCairnWroteComesBackEqual() throws IOException {
        List<Value> values = new ArrayList<>(List.of(
                list(),
                ints(),
                new Value.Dictionary(Map.of()),
                new Value.Struct(Map.of()),
                text("null"),
                text("a\0b"),
                text("deck\n".repeat(1 << 20)),
                ints(new int[100_000]),
                list(NULL, NULL),
                list(list(), new Value.Dictionary(Map.of())),
                list(3000, i -> i % 3 == 0 ? NULL : i % 3 == 1 ? real(i) : ints(new int[1 + i % 4])),
                map(3000, i -> i % 2 == 0 ? NULL : text("x" + i))));
        for (ElementType type : ElementType.values()) {
            long bits = type == ElementType.BOOLEAN ? 1 : type == ElementType.CHAR ? 0xffff : -2;
            values.add(new Value.Scalar(type, bits));
            values.add(new Value.Numbers(type, Arrays.copyOf(new byte[] {1}, 3 * type.bytes())));
        }
        Random random = new Random(1);
        IntStream.range(0, 1000).forEach(i -> values.add(random(random.nextLong(), 4)));
        assertThat(roundTrip(values)).containsExactlyElementsOf(values);
    }

    @Test
    void ofTwoValuesWithOneFormTheCommonerComesBack() throws IOException {
        Map<String, Value> entry = new LinkedHashMap<>();
        entry.put("key", text("k"));
        entry.put("value", NULL);
        assertThat(roundTrip(List.of(list(new Value.Struct(entry)), list(ints(), new Value.Struct(Map.of())))))
                .containsExactly(new Value.Dictionary(Map.of("k", NULL)), list(list(), new Value.Dictionary(Map.of())));
    }

    @Test
    void aGroupWhoseLinksOutgrowTheCacheOpens() throws IOException {
        ObjectTree tree = new ObjectTree();
        IntStream.range(0, 12_000).forEach(i -> tree.group("/" + "x".repeat(1000) + i));
        try (ForeignFile file = write(tree)) {
            assertThat(file.groups()).hasSize(12_000);
        }
    }

    private List<Value> roundTrip(List<Value> values) throws IOException {
        ObjectTree tree = new ObjectTree();
        IntStream.range(0, values.size()).forEach(i -> tree.attribute("/group", "%05d".formatted(i), values.get(i)));
        try (ForeignFile file = write(tree)) {
            assertThat(file.unreadableAttributes("/group")).isEmpty();
            return List.copyOf(file.attributes("/group").values());
        }
    }

    private ForeignFile write(ObjectTree tree) throws IOException {
        ObjectTree.Encoded objects = tree.encode(Superblock.BYTES);
        ByteBuffer file = ByteBuffer.allocate(Superblock.BYTES + objects.bytes().remaining());
        file.put(Superblock.encode(objects.rootAddress(), file.limit())).put(objects.bytes());
        return Judged.open(Files.write(directory.resolve("own.h5"), file.array()));
    }

    /** One seed gives one value, so that lists of like and of unlike items both occur. */
    private static Value random(long seed, int depth) {
        SplittableRandom random = new SplittableRandom(seed);
        long step = random.nextInt(2);
        IntFunction<Value> part = i -> random(31 * seed + 7 + step * i, depth - 1);
        return switch (random.nextInt(depth == 0 ? 4 : 9)) {
            case 0 -> NULL;
            case 1 -> real(random.nextDouble());
            case 2 -> text("é水x".repeat(random.nextInt(3)));
            case 3 -> ints(random.ints(1 + random.nextInt(3)).toArray());
            case 4 -> new Value.Struct(Map.of("a", part.apply(0), "ü", part.apply(1)));
            case 5, 6 -> map(random.nextInt(4), part);
            default -> {
                Value.Sequence list = list(random.nextInt(4), part);
                // The mapper makes Numbers of these.
                yield !list.items().isEmpty() && list.items().stream().allMatch(Value.Scalar.class::isInstance)
                        ? ints(1)
                        : list;
            }
        };
    }

    private static Value real(double value) {
        return new Value.Scalar(ElementType.DOUBLE, Double.doubleToRawLongBits(value));
    }

    private static Value text(String text) {
        return new Value.Text(text);
    }

    private static Value ints(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(values);
        return new Value.Numbers(ElementType.INT, bytes.array());
    }

    private static Value list(Value... items) {
        return new Value.Sequence(List.of(items));
    }

    private static Value.Sequence list(int count, IntFunction<Value> item) {
        return new Value.Sequence(IntStream.range(0, count).mapToObj(item).toList());
    }

    private static Value map(int count, IntFunction<Value> item) {
        Map<String, Value> entries = new LinkedHashMap<>();
        IntStream.range(0, count).forEach(i -> entries.put("k" + i, item.apply(i)));
        return new Value.Dictionary(entries);
    }
}
