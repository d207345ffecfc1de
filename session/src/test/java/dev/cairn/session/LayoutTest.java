package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.CommitReport;
import dev.cairn.api.RankReport;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the shapes of pieces cost: in cells that travel, and in the size of the file. */
class LayoutTest extends OnThreads {
    private static long[] numbers(String text) {
        return Stream.of(text.split("x")).mapToLong(Long::parseLong).toArray();
    }

    /** Deals the blocks at random, and writes them all from one array of zeros. */
    private CommitReport write(List<Block> blocks, int ranks) {
        List<List<Block>> hands = Boxes.deal(blocks, ranks, new Random(blocks.size()));
        double[] zeros =
                new double[blocks.stream().mapToInt(Block::arrayLength).max().orElseThrow()];
        AtomicReference<CommitReport> report = new AtomicReference<>();
        on(ranks, (session, rank) -> {
            session.begin();
            hands.get(rank).forEach(block -> session.writeLazily("cells", block, double[].class, () -> zeros));
            report.set(session.commit());
        });
        return report.get();
    }

    private static long sent(CommitReport report) {
        return report.ranks().stream().mapToLong(RankReport::cellBytesSent).sum();
    }

    private static void assertCompact(CommitReport report, long[] shape) throws IOException {
        long bytes = Arrays.stream(shape).reduce(Double.BYTES, Math::multiplyExact);
        assertThat(bytes).isGreaterThanOrEqualTo(64 << 20);
        assertThat(Files.size(report.checkpoint().path())).isBetween(bytes, bytes * 11 / 10);
    }

    @ParameterizedTest
    @CsvSource({
        "12x12, 1x1",
        "32x32x32, 2x2x2",
        "64x64x64, 4x4x4",
        "128x128x128, 8x8x8",
        "35x33x39, 7x11x13",
        "303x214, 101x107",
        "6000, 3",
        "400012, 100003",
        "2018x2018, 1009x1009",
        "254x127x254, 127x127x127",
        "8x900000, 1x900000",
        "900000x4, 900000x1",
        "4x4x4x6x4x4x2x6, 2x2x4x3x2x1x2x3"
    })
    void equalBlocksOnAGridSendNoCellsHoweverTheyAreDealt(String shape, String box) {
        assertThat(sent(write(Boxes.grid(numbers(shape), numbers(box)), 5))).isZero();
    }

    @Test
    void equalBlocksWithHalosAndComponentsSendNoCells() {
        @Checkpointed("flow")
        record Flow(
                @Decomposition Block block,
                @FieldArray(components = 3) float[] last,

                @FieldArray(components = 5, componentsFirst = true)
                byte[] first) {}
        List<List<Block>> hands =
                Boxes.deal(Boxes.grid(new long[] {60, 50, 42}, new long[] {15, 10, 21}), 3, new Random(1));
        assertThat(sent(save(
                        3,
                        rank -> hands.get(rank).stream()
                                .map(block -> block.withGhosts(2))
                                .map(block -> new Flow(
                                        block, new float[3 * block.arrayLength()], new byte[5 * block.arrayLength()]))
                                .toList())))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void anArrayHasOneToEightAxes(int axes) {
        long[] shape = Arrays.copyOf(numbers("5x3x2x4x3x2x3x7"), axes);
        on(3, (session, rank) -> {
            Block block = Block.split(shape, 3, rank).withGhosts(1);
            int[] cells = new int[block.arrayLength()];
            Boxes.forEachCell(block, (local, global) -> cells[local] = (int) global);
            session.begin();
            session.write("cells", block, cells);
            session.commit();
        });
        Block whole = Block.of(shape, new long[axes], shape);
        int[] cells = new int[whole.arrayLength()];
        try (CheckpointReader reader = Cairn.open(newest())) {
            reader.read("cells", whole, cells);
        }
        assertThat(cells).isEqualTo(IntStream.range(0, cells.length).toArray());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 9})
    void otherCountsOfAxesAreRefused(int axes) {
        assertThatThrownBy(() -> Block.split(new long[axes], 1, 0)).hasMessageContaining("1 to 8 axes");
    }

    @Test
    void unevenBlocksDoSendCells() {
        long[] shape = {101, 103, 107};
        assertThat(sent(write(Boxes.partition(shape, 40, new Random(1)), 5))).isBetween(1L, 8L * 101 * 103 * 107 / 2);
    }

    @ParameterizedTest
    @CsvSource({
        "256x256x128, 128x128x64",
        "256x256x128, 8x8x4",
        "256x256x128, 4x4x8",
        "258x258x129, 129x129x129",
        "211x211x211, 64x64x64",
        "2903x2909, 1000x1000",
        "16x8x8x8x8x8x8x4, 2x2x2x2x2x2x2x2"
    })
    void theFileOfEvenBlocksIsAtMostATenthLargerThanTheData(String shape, String box) throws IOException {
        assertCompact(write(Boxes.grid(numbers(shape), numbers(box)), 4), numbers(shape));
    }

    @ParameterizedTest
    @CsvSource({
        "8388617, 9",
        "2903x2909, 50",
        "211x199x223, 7",
        "257x257x129, 400",
        "3x2796221, 20",
        "53x59x47x61, 30",
        "7x7x7x7x7x7x7x11, 12"
    })
    void theFileOfUnevenBlocksIsAtMostATenthLargerThanTheData(String shape, int pieces) throws IOException {
        List<Block> blocks = Boxes.partition(numbers(shape), pieces, new Random(pieces));
        blocks.replaceAll(block -> block.withGhosts(0));
        assertCompact(write(blocks, 4), numbers(shape));
    }

    @ParameterizedTest
    @CsvSource({
        "1024x2048x512, 16320x16320x16320, 64x64x64",
        "1001x2003x517, 15013x9x16301, 37x41x43",
        "0x0x0, 16352x16352x16352, 32x32x32"
    })
    void twoPatchesInAVastSparseSpaceMakeASmallFile(String one, String other, String size) throws IOException {
        @Checkpointed("refined")
        record Patch(
                @Decomposition Block block,
                @FieldArray(sparse = true) float[] density) {}
        Path file = save(2, rank -> {
                    Block block =
                            Block.of(numbers("16384x16384x16384"), numbers(rank == 0 ? one : other), numbers(size));
                    float[] density = new float[block.arrayLength()];
                    Arrays.fill(density, rank + 1);
                    return List.of(new Patch(block, density));
                })
                .checkpoint()
                .path();

        assertThat(Files.size(file)).isLessThan(3 << 20);
        long cells = Arrays.stream(numbers(size)).reduce(1, Math::multiplyExact);
        assertThat(Judges.h5py("""
                        import sys, h5py
                        density = h5py.File(sys.argv[1])["refined/density"]
                        *corners, size = ([int(n) for n in text.split("x")] for text in sys.argv[2:])
                        around = (tuple(slice(max(0, at - 3), at + n + 3) for at, n in zip(corner, size)) for corner in corners)
                        print(density.shape, density[8000, 8000, 8000], *(int(density[box].sum()) for box in around))
                        """, file, one, other, size))
                .isEqualToIgnoringNewLines("(16384, 16384, 16384) 0.0 " + cells + " " + 2 * cells);
        assertThat(create(1, Patch.class).get(0))
                .extracting(patch -> patch.density()[(int) cells - 1])
                .containsExactlyInAnyOrder(1f, 2f);
    }
}
