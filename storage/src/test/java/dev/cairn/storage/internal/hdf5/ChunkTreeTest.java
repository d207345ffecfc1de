package dev.cairn.storage.internal.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Value;
import dev.cairn.testkit.Judges;
import io.jhdf.HdfFile;
import io.jhdf.api.dataset.ChunkedDataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every cell of a stored chunk holds one more than that chunk's index. */
class ChunkTreeTest {
    /** Reads single cells at random, so that libhdf5 searches the tree, and small arrays whole. */
    private static final String CHECK = """
            import h5py, numpy as np, random, sys
            random.seed(1)
            def grid(d):
                return [-(-n // c) for n, c in zip(d.shape, d.chunks)]
            def corner(d, index):
                return tuple(int(i) * c for i, c in zip(np.unravel_index(index, grid(d)), d.chunks))
            def check(d, stored):
                total, present = int(np.prod(grid(d))), set(stored)
                assert d.id.get_num_chunks() == len(stored), d.name
                near = {i + step for i in random.sample(stored, min(300, len(stored))) + stored[-1:] for step in (-1, 0, 1)}
                for index in near | {0, total - 1}:
                    if 0 <= index < total:
                        assert d[corner(d, index)] == (index + 1 if index in present else 0), (d.name, index)
                if total < 10000:
                    indices = np.ravel_multi_index([i // c for i, c in zip(np.indices(d.shape), d.chunks)], grid(d))
                    assert np.array_equal(d[...], np.where(np.isin(indices, stored), indices + 1, 0)), d.name
            def check_all():
                with h5py.File(sys.argv[1]) as f:
                    for d in f.values():
                        check(d, d.attrs['stored'].tolist())
            check_all()
            """;

    @TempDir
    Path directory;

    private final TestFile built = new TestFile();
    private final Random random = new Random(1);
    private final Map<String, Stored> datasets = new LinkedHashMap<>();

    private record Stored(int axes, long root, long[] chunks) {}

    @Test
    void treesOfEveryHeightFindTheirChunks() throws IOException {
        for (int count : new int[] {1, 64, 65, 4096, 4097}) {
            add("/line" + count, new long[] {2L * count}, new long[] {2}, all(count), count);
        }
        add("/parts", new long[] {13, 11, 17}, new long[] {2, 3, 2}, all(7 * 4 * 9), 64);
        add("/tallParts", new long[] {97, 101}, new long[] {1, 2}, all(97 * 51), 200);
        add("/tallTop", new long[] {4200}, new long[] {1}, all(4200), 1);
        add("/nineAxes", new long[] {2, 3, 2, 2, 1, 2, 3, 2, 3}, new long[] {1, 2, 1, 1, 1, 1, 1, 2, 2}, all(192), 70);
        Path path = judge(CHECK);

        assertThat(Judges.h5dump("-d", "/parts", "-s", "12,10,16", "-c", "1,1,1", path))
                .contains("(12,10,16): 252");
        try (HdfFile file = new HdfFile(path)) {
            assertThat(((long[][][]) file.getDatasetByPath("/parts").getData())[12][10][16])
                    .isEqualTo(252);
            assertThat(file.getDatasetByPath("/tallTop").getData())
                    .isEqualTo(LongStream.rangeClosed(1, 4200).toArray());
        }
    }

    @Test
    void absentChunksCostNothingAndReadAsZero() throws IOException {
        long[] cube = {16384, 16384, 16384};
        add("/two", cube, new long[] {4, 4, 4}, new long[] {5, (1L << 36) - 2}, 1);
        add("/scattered", cube, new long[] {2, 2, 2}, some(300, 1L << 39), 5000);
        add("/line", new long[] {1L << 40}, new long[] {3}, some(300, 1L << 38), 100);
        add("/holes", new long[] {50, 60}, new long[] {2, 3}, some(200, 500), 30);
        Path path = judge(CHECK);

        assertThat(Files.size(path)).isLessThan(200_000);
        try (HdfFile file = new HdfFile(path)) {
            ByteBuffer chunk = ((ChunkedDataset) file.getDatasetByPath("/two")).getRawChunkBuffer(new int[] {0, 0, 20});
            assertThat(chunk.order(ByteOrder.LITTLE_ENDIAN).getLong()).isEqualTo(6);
        }
    }

    @Test
    void libhdf5CanChangeCellsAndAddChunks() throws IOException {
        add("/plane", new long[] {90, 100}, new long[] {2, 2}, some(900, 2000), 200);
        add("/line", new long[] {3000}, new long[] {1}, some(500, 2500), 64);
        judge(CHECK + """
                with h5py.File(sys.argv[1], 'r+') as f:
                    for d in f.values():
                        indices = list(range(int(np.prod(grid(d)))))
                        for index in random.sample(indices, len(indices)):
                            d[tuple(slice(i, i + c) for i, c in zip(corner(d, index), d.chunks))] = index + 1
                        d.attrs['stored'] = indices
                check_all()
                """);
    }

    @Test
    void misplacedChunksAreRefused() {
        ChunkTree tree = new ChunkTree(new long[] {10}, new long[] {2}, 8, 2);
        Consumer<long[]> encode = chunks -> tree.encodePart(
                new ChunkTree.Part(chunks[0], 2, 0),
                chunks,
                new long[2],
                new int[2],
                0,
                null,
                null,
                TestFile.buffer(tree.partBytes(2)));
        assertThatThrownBy(() -> encode.accept(new long[] {3, 1})).hasMessageContaining("must ascend");
        assertThatThrownBy(() -> encode.accept(new long[] {3, 5})).hasMessageContaining("outside the grid");
        assertThatThrownBy(() -> tree.partBytes(3)).hasMessageContaining("1 to 2 chunks");
        assertThatThrownBy(() -> new ChunkTree(new long[] {0}, new long[] {0}, 8, 1))
                .hasMessageContaining("one cell");
    }

    private static long[] all(long count) {
        return LongStream.range(0, count).toArray();
    }

    private long[] some(int count, long bound) {
        return random.longs(1, bound).distinct().limit(count).sorted().toArray();
    }

    /** Stores the chunks in a random order, under parts that are in turn full and of a random size. */
    private void add(String path, long[] shape, long[] chunk, long[] chunks, int maxChunksPerPart) {
        int bytes = Math.toIntExact(LongStream.of(chunk).reduce(Long.BYTES, Math::multiplyExact));
        long[] addresses = new long[chunks.length];
        int[] sizes = new int[chunks.length];
        Arrays.fill(sizes, bytes);
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, chunks.length).boxed().toList());
        Collections.shuffle(order, random);
        for (int i : order) {
            ByteBuffer cells = TestFile.buffer(bytes);
            while (cells.hasRemaining()) {
                cells.putLong(chunks[i] + 1);
            }
            addresses[i] = built.append(cells);
        }

        ChunkTree tree = new ChunkTree(shape, chunk, Long.BYTES, maxChunksPerPart);
        List<ChunkTree.Part> parts = new ArrayList<>();
        long address = built.address();
        for (int from = 0; from < chunks.length; ) {
            int count = Math.min(
                    chunks.length - from,
                    parts.size() % 2 == 0 ? maxChunksPerPart : 1 + random.nextInt(maxChunksPerPart));
            parts.add(new ChunkTree.Part(chunks[from], count, address));
            address += tree.partBytes(count);
            from += count;
        }
        ByteBuffer out = TestFile.buffer(address - built.address() + tree.topBytes(parts.size()));
        for (int i = 0; i < parts.size(); i++) {
            int from = Arrays.binarySearch(chunks, parts.get(i).firstChunk());
            ChunkTree.Part left = i == 0 ? null : parts.get(i - 1);
            ChunkTree.Part right = i == parts.size() - 1 ? null : parts.get(i + 1);
            tree.encodePart(parts.get(i), chunks, addresses, sizes, from, left, right, out);
        }
        long root = tree.encodeTop(parts, chunks[chunks.length - 1], address, out);
        built.append(out);
        built.tree.array(new ArrayDescription(path, ArrayTraits.plain(ElementType.LONG), shape), chunk, root);
        ByteBuffer stored = TestFile.buffer(8L * chunks.length);
        stored.asLongBuffer().put(chunks);
        built.tree.attribute(path, "stored", new Value.Numbers(ElementType.LONG, stored.array()));
        datasets.put(path, new Stored(shape.length, root, chunks));
    }

    private Path judge(String script) throws IOException {
        Path path = built.write(directory);
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
        datasets.values().forEach(dataset -> checkSiblings(file, dataset));
        Judges.h5py(script, path);
        return path;
    }

    /** No reader here follows sibling pointers, so this walks each level and compares them with the parents' order. */
    private static void checkSiblings(ByteBuffer file, Stored dataset) {
        int keyBytes = 16 + 8 * dataset.axes;
        List<Integer> nodes = List.of((int) dataset.root);
        for (int level = file.get((int) dataset.root + 5); level >= 0; level--) {
            List<Integer> children = new ArrayList<>();
            for (int i = 0; i < nodes.size(); i++) {
                int node = nodes.get(i);
                int right = i + 1 < nodes.size() ? nodes.get(i + 1) : -1;
                assertThat(file.get(node + 5)).isEqualTo((byte) level);
                assertThat(file.getLong(node + 8)).isEqualTo(i == 0 ? -1 : nodes.get(i - 1));
                assertThat(file.getLong(node + 16)).isEqualTo(right);
                int key = node + 24;
                for (int child = 0; child < file.getShort(node + 6); child++, key += keyBytes + 8) {
                    children.add((int) file.getLong(key + keyBytes));
                }
                if (right != -1) {
                    assertThat(file.slice(key + 8, keyBytes - 8)).isEqualTo(file.slice(right + 32, keyBytes - 8));
                }
            }
            nodes = children;
        }
        assertThat(nodes).hasSize(dataset.chunks.length);
    }
}
