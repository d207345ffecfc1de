package dev.cairn.storage.internal.hdf5;

import static dev.cairn.storage.internal.hdf5.Values.integer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Limits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.testkit.Judges;
import io.jhdf.HdfFile;
import io.jhdf.api.Group;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DenseStorageTest {
    @TempDir
    Path directory;

    private final TestFile built = new TestFile();
    private final ObjectTree tree = built.tree;

    /** The counts are the last that fit in a header and in an index of each depth, and the first that do not. */
    @Test
    void everyLinkAndAttributeIsFoundByName() throws IOException {
        int[] counts = {1, 8, 9, 59, 60, 92, 93, 2339, 2340, 4742, 4743};
        for (int count : counts) {
            fill("/" + count, count);
        }
        Path path = built.write(directory);

        assertThat(Judges.h5py("""
                import h5py, sys
                f = h5py.File(sys.argv[1])
                for count, group in f.items():
                    names = ['n%d' % i for i in range(int(count))]
                    assert list(group) == list(group.attrs) == sorted(names)
                    assert len(group) == len(group.attrs) == len(names) and 'n' not in group
                    for i, name in enumerate(names):
                        assert group.id.links.exists(name.encode()) and group.attrs[name] == i
                print(len(f))
                """, path)).isEqualToIgnoringNewLines("" + counts.length);
        assertThat(Judges.h5dump("-g", "/93", path)).contains("ATTRIBUTE \"n92\"", "GROUP \"n92\"");
        try (HdfFile file = new HdfFile(path)) {
            for (int count : counts) {
                Group group = (Group) file.getChild("" + count);
                assertThat(group.getChildren()).hasSize(count);
                assertThat(group.getAttributes())
                        .hasSize(count)
                        .allSatisfy((name, attribute) ->
                                assertThat("n" + attribute.getData()).isEqualTo(name));
            }
        }
    }

    @Test
    void namesWithOneHashAreFoundInADeepIndex() throws IOException {
        int count = 218_178;
        Map<Integer, String> byHash = new HashMap<>();
        int collisions = 0;
        for (int i = count - 1; i >= 0; i--) {
            byte[] name = ("n" + i).getBytes(StandardCharsets.UTF_8);
            tree.group("/many/n" + i);
            String twin = byHash.put(Lookup3.hash(name, 0, name.length), "n" + i);
            if (twin != null) {
                tree.attribute("/twins", twin, integer(0));
                tree.attribute("/twins", "n" + i, integer(0));
                collisions++;
            }
        }
        assertThat(collisions).isGreaterThan(1);
        IntStream.range(0, 9).forEach(i -> tree.attribute("/twins", "" + i, integer(0)));
        Path path = built.write(directory);

        Judges.h5py("""
                import h5py, sys
                f = h5py.File(sys.argv[1])
                many, twins, count = f['many'], f['twins'].attrs, int(sys.argv[2])
                assert len(many) == count and all(many.id.links.exists(b'n%d' % i) for i in range(count))
                assert all(twins[name] == 0 for name in twins)
                """, path, count);
        try (HdfFile file = new HdfFile(path)) {
            assertThat(((Group) file.getChild("many")).getChildren().size()).isEqualTo(count);
        }
    }

    /** Around the longest header message, the usual heap block, the largest value and the largest heap block. */
    @Test
    void attributesOfEverySizeAreWhole() throws IOException {
        int[] sizes = IntStream.concat(
                        IntStream.range(65_460, 65_510), IntStream.of(800_000, Limits.VALUE_BYTES, 1 << 24))
                .toArray();
        for (int size : sizes) {
            tree.attribute("/" + size, "a", counting(size));
            tree.attribute("/" + size, "z", integer(size));
        }
        for (int i = 0; i < 5; i++) {
            tree.attribute("/800000", "b" + i, counting(800_000));
        }
        tree.attribute("/" + (1 << 24) + "/onlyHuge", "a", counting(1 << 24));
        tree.attribute("/" + (1 << 24) + "/onlyHuge", "b", counting(1 << 24));
        Path path = built.write(directory);

        Judges.h5py("""
                import h5py, numpy as np, sys
                f = h5py.File(sys.argv[1])
                for size, group in f.items():
                    expected = (np.arange(int(size), dtype='i4') % 101).astype('i1')
                    assert group.attrs['z'] == int(size)
                    for holder in [group, *group.values()]:
                        assert all(np.array_equal(holder.attrs[name], expected) for name in holder.attrs if name != 'z')
                """, path);
        assertThat(Judges.h5dump("-a", "/65509/a", path)).contains("( 65509 )");
        try (HdfFile file = new HdfFile(path)) {
            for (int size : sizes) {
                assertThat(Arrays.equals(
                                (byte[]) file.getChild("" + size)
                                        .getAttribute("a")
                                        .getData(),
                                counting(size).bytes()))
                        .as("%d bytes", size)
                        .isTrue();
            }
            assertThat(file.getChild("800000").getAttributes()).hasSize(7);
        }
    }

    @Test
    void libhdf5CanGrowAndShrinkWhatWasWritten() throws IOException {
        for (int count : new int[] {1, 8, 9, 100, 5000}) {
            fill("/" + count, count);
        }
        tree.attribute("/1", "large", counting(100_000));
        Path path = built.write(directory);

        Judges.h5py("""
                import h5py, numpy as np, sys
                added = ['added %d ' % i + 'x' * 900 for i in range(400)]
                with h5py.File(sys.argv[1], 'r+') as f:
                    for count, group in f.items():
                        group.attrs['wide'] = np.arange(480)
                        for name in added:
                            group.create_group(name)
                            group.attrs[name] = name
                        for i in range(0, int(count), 7):
                            del group['n%d' % i], group.attrs['n%d' % i]
                with h5py.File(sys.argv[1]) as f:
                    assert f['1'].attrs['large'][-1] == 99999 % 101
                    for count, group in f.items():
                        kept = [i for i in range(int(count)) if i % 7]
                        assert list(group) == sorted(added + ['n%d' % i for i in kept])
                        assert all(group.attrs['n%d' % i] == i and 'n%d' % i in group for i in kept)
                        assert all(group.attrs[name] == name for name in added) and group.attrs['wide'][-1] == 479
                """, path);
    }

    private void fill(String group, int count) {
        for (int i = 0; i < count; i++) {
            tree.group(group + "/n" + i);
            tree.attribute(group, "n" + i, integer(i));
        }
    }

    private static Value.Numbers counting(int size) {
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[i] = (byte) (i % 101);
        }
        return new Value.Numbers(ElementType.BYTE, bytes);
    }
}
