package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Id;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.IndexMap;
import dev.cairn.api.LayoutException;
import dev.cairn.api.Rows;
import dev.cairn.api.SchemaException;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.ForwardingFile;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@link Cairn#open}, which needs no session and none of the classes that wrote the file. */
class ReaderTest extends OnThreads {
    private static final long[] SHAPE = {128, 128, 96};

    private record Solver(String scheme, int order) {}

    @Checkpointed("flow")
    private record Flow(
            @Id int zone,
            @Decomposition Block block,
            @FieldArray(units = "K") int[] heat,
            @Attribute Solver solver,
            @Attribute double[] limits,
            @Attribute @Nullable String remark) {}

    @Checkpointed("ions")
    private record Ions(
            @Decomposition Rows rows,
            @FieldArray(components = 2) float[] last,

            @FieldArray(components = 2, componentsFirst = true)
            float[] first) {}

    private static int[] numbered(Block block) {
        int[] cells = new int[block.arrayLength()];
        Boxes.forEachCell(block, (local, global) -> cells[local] = (int) global);
        return cells;
    }

    @BeforeEach
    void commitAFlow() {
        on(4, (session, rank) -> {
            Block block = Block.split(SHAPE, 4, rank);
            session.begin();
            session.persist(new Flow(3, block, numbered(block), new Solver("upwind", 2), new double[] {0, 1}, null));
            session.persist(new Ions(Rows.of(1), new float[] {rank, 10 + rank}, new float[] {rank, 10 + rank}));
            session.tag("phase", "spin-up");
            session.commit();
        });
    }

    @Test
    void tellsShapesTypesAndAttributes() {
        try (CheckpointReader reader = Cairn.open(newest())) {
            assertThat(reader.checkpoint()).isEqualTo(cairn.checkpoints().get(0));
            assertThat(reader.groups()).containsExactly("/flow/3", "/ions");
            assertThat(reader.arrays()).containsExactly("/flow/3/heat", "/ions/first", "/ions/last");
            assertThat(reader.shape("flow/3/heat")).isEqualTo(SHAPE);
            assertThat(reader.shape("/ions/first")).containsExactly(2, 4);
            assertThat(reader.elementType("ions/last")).isEqualTo(float.class);
            assertThat(reader.attributes("/")).isEqualTo(Map.of("phase", "spin-up"));
            assertThat(reader.attributes("flow")).isEmpty();
            assertThat(reader.attributes("flow/3/heat")).isEqualTo(Map.of("units", "K"));
            assertThat(reader.attributes("flow/3"))
                    .containsOnlyKeys("solver", "limits")
                    .containsEntry("solver", Map.of("scheme", "upwind", "order", 2))
                    .containsEntry("limits", new double[] {0, 1});
        }
    }

    @Test
    void readsAnyRegionAsItsTypeOrAWiderOne() {
        try (CheckpointReader reader = Cairn.open(newest())) {
            for (Block block : Boxes.partition(SHAPE, 12, new Random(1))) {
                int[] cells = new int[block.arrayLength()];
                reader.read("flow/3/heat", block, cells);
                assertThat(Arrays.mismatch(cells, numbered(block))).isEqualTo(-1);
            }
            double[][] pairs = new double[2][2];
            reader.read("ions/last", IndexMap.of(4, new long[] {3, 1}), pairs);
            assertThat(pairs).isDeepEqualTo(new double[][] {{3, 13}, {1, 11}});
            reader.read("ions/first", Rows.of(2, 1, 4), pairs);
            assertThat(pairs).isDeepEqualTo(new double[][] {{1, 2}, {11, 12}});
            FloatBuffer component = FloatBuffer.allocate(4);
            reader.read("ions/last", Block.of(new long[] {4, 2}, new long[] {0, 1}, new long[] {4, 1}), component);
            assertThat(component.array()).containsExactly(10, 11, 12, 13);
        }
    }

    @Test
    void readsOnlyTheChunksThatItNeeds() {
        long chunkBytes = Long.parseLong(Judges.h5py(
                        "import sys, h5py, math; print(4 * math.prod(h5py.File(sys.argv[1])['flow/3/heat'].chunks))",
                        newest())
                .strip());
        long dataBytes = 4 * 128 * 128 * 96;
        assertThat(chunkBytes).isLessThan(dataBytes / 7);
        AtomicLong read = new AtomicLong();
        try (CheckpointReader reader = Cairn.open(newest(), (below, rank) -> counting(below, read))) {
            reader.attributes("flow/3");
            assertThat(read.getAndSet(0)).isLessThan(16 << 10);
            int[] cell = new int[1];
            reader.read("flow/3/heat", Block.of(SHAPE, new long[] {127, 127, 95}, new long[] {1, 1, 1}), cell);
            assertThat(cell).containsExactly(128 * 128 * 96 - 1);
            assertThat(read.getAndSet(0)).isBetween(chunkBytes, chunkBytes + (16 << 10));
            reader.verify();
            assertThat(read.get()).isBetween(dataBytes, dataBytes * 11 / 10);
        }
    }

    private static Storage counting(Storage below, AtomicLong bytes) {
        return new ForwardingStorage(below) {
            @Override
            protected StorageFile wrap(Path path, StorageFile file) {
                return new ForwardingFile(file) {
                    @Override
                    public int read(ByteBuffer into, long offset) throws IOException {
                        int count = super.read(into, offset);
                        bytes.addAndGet(Math.max(0, count));
                        return count;
                    }
                };
            }
        };
    }

    @Test
    void refusesWhatTheFileDoesNotHoldAndStaysUsable() {
        try (CheckpointReader reader = Cairn.open(newest())) {
            assertThatThrownBy(() -> reader.shape("flow/4/heat"))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContaining("/flow/4/heat");
            assertThatThrownBy(() -> reader.attributes("flo")).isInstanceOf(SchemaException.class);
            assertThatThrownBy(() -> reader.read("ions/last", Rows.of(5), new float[10]))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContaining("has 4 rows");
            assertThatThrownBy(() -> reader.read("ions/last", Rows.of(1), new int[2]))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContaining("holds float");
            assertThatThrownBy(() -> reader.read("ions/last", Rows.of(2), new float[2]))
                    .isInstanceOf(LayoutException.class);
            assertThatThrownBy(() -> reader.read("flow/3/heat", Rows.of(1), new int[1]))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContaining("[128, 128, 96]");
            float[] row = new float[2];
            reader.read("ions/last", Rows.of(1), row);
            assertThat(row).containsExactly(0, 10);
        }
        assertThatThrownBy(() -> Cairn.open(directory.resolve("absent.h5")))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("absent.h5");
    }

    @Test
    void aCopyIsValidWhereverItIsAndReadingChangesNothing() throws IOException {
        Path copy = Files.copy(newest(), directory.resolve("copy of it"));
        CheckpointReader reader = Cairn.open(copy);
        reader.verify();
        reader.close();
        assertThatThrownBy(reader::verify).hasMessageContaining("closed");
        assertThat(Files.mismatch(copy, newest())).isEqualTo(-1);
        assertThat(files()).containsExactly("checkpoint-000001.h5", "copy of it");
    }
}
