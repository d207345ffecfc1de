package dev.cairn.storage.internal.hdf5;

import static dev.cairn.storage.internal.hdf5.Values.NULL;
import static dev.cairn.storage.internal.hdf5.Values.doubles;
import static dev.cairn.storage.internal.hdf5.Values.integer;
import static dev.cairn.storage.internal.hdf5.Values.list;
import static dev.cairn.storage.internal.hdf5.Values.map;
import static dev.cairn.storage.internal.hdf5.Values.struct;
import static dev.cairn.storage.internal.hdf5.Values.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.testkit.Judges;
import io.jhdf.HdfFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValueFormTest {
    @TempDir
    Path directory;

    @Test
    void commonValuesHaveTheShapesAndTypesThatUsersExpect() throws IOException {
        Path path = judge(
                new Value.Scalar(ElementType.BOOLEAN, 1),
                text("Grüße 🌍"),
                list(doubles(1, 2, 3), doubles(4, 5, 6)),
                struct(integer(-7), list(doubles(1, 2), doubles(3, 4)), text("")),
                map(integer(1), integer(2)),
                list(doubles(1), doubles(2, 3)),
                NULL,
                doubles(),
                struct(NULL, list(), map(), struct(), doubles()));
        Judges.h5py("""
                import h5py, numpy as np, sys
                f = h5py.File(sys.argv[1])
                flag, text, matrix, record, table, ragged, null, empty, holes = (f[str(i)].attrs['value'] for i in range(9))
                assert flag is np.True_ and text == 'Grüße 🌍'
                assert matrix.shape == (2, 3) and matrix[1, 2] == 6
                assert record['ü3'] == -7 and record['ü2'].shape == (2, 2)
                assert table.dtype.names == ('key', 'value') and list(table['value']) == [1, 2]
                assert list(ragged[1]) == [2, 3]
                assert isinstance(null, h5py.Empty)
                assert empty.shape == (0,) and empty.dtype == 'f8'
                assert tuple(holes) == (b'null', b'[]', b'{}', b'{}', b'[]')
                """, path);
        try (HdfFile file = new HdfFile(path)) {
            assertThat(read(file, 0)).isEqualTo("TRUE");
            assertThat(read(file, 1)).isEqualTo("Grüße 🌍");
            assertThat(read(file, 2)).isEqualTo(new double[][] {{1, 2, 3}, {4, 5, 6}});
            assertThat(((Map<?, ?>) read(file, 3)).get("ü3")).isEqualTo(new int[] {-7});
            assertThat(((Map<?, ?>) read(file, 4)).get("key")).isEqualTo(new String[] {"ü2", "ü1"});
            assertThat(((Map<?, ?>) read(file, 5)).get("1")).isEqualTo(new double[][] {{2, 3}});
            assertThat(read(file, 6)).isNull();
        }
    }

    @Test
    void randomValuesKeepEveryBit() throws IOException {
        Random content = new Random(1);
        judge(IntStream.range(0, 600)
                .mapToObj(seed -> Values.random(seed, content, seed % 5))
                .toArray(Value[]::new));
    }

    @Test
    void valuesNestToTheLimit() throws IOException {
        Value lists = text("deep");
        Value maps = integer(1);
        for (int depth = 0; depth < Limits.VALUE_DEPTH; depth++) {
            lists = list(lists);
            maps = map(maps);
        }
        judge(lists, maps);
    }

    @Test
    void textsOfEverySizeFitTheGlobalHeap() throws IOException {
        Value deck = text("Δt = 0.1\n".repeat(20_000));
        Value aroundOneCollection = list(80, i -> text("x".repeat(4020 + i)));
        Path path = judge(text(""), deck, aroundOneCollection, list(20_000, i -> text("name " + i)));
        try (HdfFile file = new HdfFile(path)) {
            assertThat(read(file, 0)).isEqualTo("");
            assertThat(read(file, 1)).isEqualTo(deck.toJava());
            assertThat((String[]) read(file, 2)).hasSize(80).endsWith("x".repeat(4099));
            assertThat((String[]) read(file, 3)).hasSize(20_000).endsWith("name 19999");
        }
    }

    @Test
    void recordsHoldLargeArrays() throws IOException {
        judge(struct(Values.numbers(ElementType.INT, 20_000, new Random(1)), list(5000, i -> text("t" + i))));
    }

    @Test
    void longIrregularListsAreSortedByForm() throws IOException {
        Path path = judge(
                list(1000, i -> doubles(new double[1 + i % 2])),
                list(
                        5000,
                        i -> doubles(
                                LongStream.range(i, i + i % 7).asDoubleStream().toArray())),
                struct(list(5000, i -> struct(integer(i), i % 3 == 0 ? NULL : text("t" + i)))));
        try (HdfFile file = new HdfFile(path)) {
            assertThat((Map<?, ?>) read(file, 0)).hasSize(1000);
            assertThat((Map<?, ?>) read(file, 1)).hasSize(1 + 7);
        }
    }

    @Test
    void whatCannotBeEncodedIsRefused() {
        Value everyRowDiffers = list(2000, i -> doubles(new double[i]));
        assertThatThrownBy(() -> ObjectTree.check("triangle", everyRowDiffers))
                .isInstanceOf(LimitException.class)
                .hasMessageContainingAll("triangle", "64 KiB");
        assertThatThrownBy(() -> ObjectTree.check("é".repeat(513), NULL))
                .isInstanceOf(LimitException.class)
                .hasMessageContaining("1024 bytes");
    }

    /** Stores each value on a group of its own, and has all three readers read it. */
    private Path judge(Value... values) throws IOException {
        TestFile built = new TestFile();
        for (int i = 0; i < values.length; i++) {
            built.tree.attribute("/" + i, "value", values[i]);
        }
        Path path = built.write(directory);
        assertThat(Judges.h5py(Values.SPELL_SCRIPT, path).lines())
                .containsExactlyElementsOf(Stream.of(values).map(Values::spell).toList());
        assertThat(Judges.h5dump("--enable-error-stack", path).lines().filter(line -> line.contains("ATTRIBUTE")))
                .hasSameSizeAs(values);
        try (HdfFile file = new HdfFile(path)) {
            for (int i = 0; i < values.length; i++) {
                boolean empty = file.getChild("" + i).getAttribute("value").isEmpty();
                assertThat(read(file, i) == null).as("value %d", i).isEqualTo(empty);
            }
        }
        return path;
    }

    private static Object read(HdfFile file, int group) {
        return file.getChild("" + group).getAttribute("value").getData();
    }
}
