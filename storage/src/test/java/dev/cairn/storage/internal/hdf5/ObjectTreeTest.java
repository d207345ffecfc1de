package dev.cairn.storage.internal.hdf5;

import static dev.cairn.storage.internal.hdf5.Values.integer;
import static dev.cairn.storage.internal.hdf5.Values.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.LimitException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.testkit.Judges;
import io.jhdf.HdfFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObjectTreeTest {
    @TempDir
    Path directory;

    private final TestFile built = new TestFile();
    private final ObjectTree tree = built.tree;

    @Test
    void anEmptyTreeIsAFile() throws IOException {
        Path path = built.write(directory);
        assertThat(Judges.h5dump(path)).containsIgnoringWhitespaces("GROUP \"/\" { }");
        try (HdfFile file = new HdfFile(path)) {
            assertThat(file.getChildren()).isEmpty();
        }
    }

    @Test
    void arraysAndTablesHoldEveryType() throws IOException {
        List<String> expected = new ArrayList<>();
        List<ObjectTree.Column> columns = new ArrayList<>();
        for (ElementType type : ElementType.values()) {
            byte[] cells = Values.numbers(type, 6, new Random(type.code())).bytes();
            tree.contiguous(
                    "/a/b/" + type.code(),
                    type,
                    new long[] {2, 3},
                    built.append(TestFile.buffer(cells.length).put(cells)));
            tree.attribute("/a/b/" + type.code(), "units", text("K"));
            expected.add(Values.DTYPES.get(type.code()) + " (2, 3) K "
                    + HexFormat.of().formatHex(cells));
            columns.add(new ObjectTree.Column(type.toString(), type));
        }
        ByteBuffer rows = TestFile.buffer(2 * 30);
        for (int row = 0; row < 2; row++) {
            rows.put((byte) row)
                    .put((byte) -1)
                    .putShort((short) -2)
                    .putChar('\uffff')
                    .putInt(-3)
                    .putLong(-4)
                    .putFloat(0.5f)
                    .putDouble(row);
        }
        tree.table("/.cairn/table", columns, 2, built.append(rows));
        expected.add("(True, -1, -2, 65535, -3, -4, 0.5, 1.0)");
        Path path = built.write(directory);

        assertThat(Judges.h5py("""
                import h5py, sys
                f = h5py.File(sys.argv[1])
                for d in f['a/b'].values():
                    print(d.dtype, d.shape, d.attrs['units'], d[...].tobytes().hex())
                print(f['.cairn/table'][1].item())
                """, path).lines()).containsExactlyElementsOf(expected);
        assertThat(Judges.h5dump(path))
                .contains("H5T_STD_I8LE", "H5T_STD_U16LE", "H5T_STD_I64LE", "H5T_IEEE_F32LE", "H5T_IEEE_F64LE");
        try (HdfFile file = new HdfFile(path)) {
            assertThat(((Map<?, ?>) file.getDatasetByPath("/.cairn/table").getData()).get("double"))
                    .isEqualTo(new double[] {0, 1});
            assertThat(file.getDatasetByPath("/a/b/4").getData()).isInstanceOf(int[][].class);
        }
    }

    @Test
    void arraysNeedNoStorage() throws IOException {
        tree.contiguous("/flat", ElementType.INT, new long[] {0}, -1);
        tree.array(
                new ArrayDescription("/rows", ArrayTraits.plain(ElementType.INT), new long[] {0, 3}),
                new long[] {1, 3},
                -1);
        tree.array(
                new ArrayDescription("/zeros", ArrayTraits.plain(ElementType.INT), new long[] {3}), new long[] {2}, -1);
        tree.table("/table", List.of(new ObjectTree.Column("n", ElementType.LONG)), 0, built.address());
        Path path = built.write(directory);

        assertThat(Judges.h5py("""
                import h5py, sys
                for d in h5py.File(sys.argv[1]).values():
                    print(d.shape, d[...].tolist())
                """, path).lines()).containsExactly("(0,) []", "(0, 3) []", "(0,) []", "(3,) [0, 0, 0]");
        assertThat(Judges.h5dump(path)).contains("( 0, 3 )", "0, 0, 0");
        try (HdfFile file = new HdfFile(path)) {
            assertThat(file.getDatasetByPath("/flat").isEmpty()).isTrue();
            assertThat(file.getDatasetByPath("/rows").getDimensions()).containsExactly(0, 3);
        }
    }

    @Test
    void namesAreUtf8UpToTheLimit() throws IOException {
        List<String> names = List.of("a b", "温度", "🌍", "x".repeat(255), "x".repeat(256), "é".repeat(512));
        for (String name : names) {
            for (String parent : List.of("/compact", "/dense")) {
                tree.group(parent + "/" + name);
                tree.attribute(parent, name, text(name));
            }
        }
        for (int i = 0; i < 5; i++) {
            tree.group("/dense/" + i);
            tree.attribute("/dense", "" + i, integer(i));
        }
        Path path = built.write(directory);

        Judges.h5py("""
                import h5py, sys
                for group in h5py.File(sys.argv[1]).values():
                    for name in (bytes.fromhex(h).decode() for h in sys.argv[2].split()):
                        assert name in list(group) and len(group[name]) == 0 and group.attrs[name] == name
                """, path, names.stream().map(Values::hex).collect(Collectors.joining(" ")));
        assertThat(Judges.h5dump(path)).contains("GROUP \"" + "x".repeat(256) + "\"");
        try (HdfFile file = new HdfFile(path)) {
            for (String name : names) {
                for (String parent : List.of("compact", "dense")) {
                    assertThat(file.getByPath(parent + "/" + name).getName()).isEqualTo(name);
                    assertThat(file.getChild(parent).getAttribute(name).getData())
                            .isEqualTo(name);
                }
            }
        }
    }

    @Test
    void encodingTwiceGivesTheSameBytes() {
        for (int i = 0; i < 20; i++) {
            tree.attribute("/g" + i, "name", text("n" + i));
        }
        assertThat(tree.encode(1L << 40)).isEqualTo(tree.encode(1L << 40));
    }

    @Test
    void clashesAreRefused() {
        tree.contiguous("/g/d", ElementType.INT, new long[] {0}, -1);
        tree.attribute("/g/d", "a", integer(1));
        assertThatThrownBy(() -> tree.group("/g/d/below")).hasMessageContaining("\"/g/d\" is a dataset");
        assertThatThrownBy(() -> tree.contiguous("/g", ElementType.INT, new long[] {0}, -1))
                .hasMessageContaining("already an object");
        assertThatThrownBy(() -> tree.attribute("/g/d", "a", integer(2))).hasMessageContaining("already has");
        assertThatThrownBy(() -> tree.group("/g//h")).hasMessageContaining("needs a name");
        assertThatThrownBy(() -> tree.group("g")).hasMessageContaining("slash");
        assertThatThrownBy(() -> tree.group("/" + "x".repeat(1025))).isInstanceOf(LimitException.class);
    }
}
