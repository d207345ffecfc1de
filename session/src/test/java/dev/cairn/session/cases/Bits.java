package dev.cairn.session.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.Block;
import dev.cairn.session.Boxes;
import dev.cairn.testkit.Judges;
import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Cells whose bits follow from their place in the whole, and three outside readers that check them. */
final class Bits {
    /** Spreads the indices over all bit patterns, NaNs with payloads and subnormals among them. */
    private static final long SPREAD = 0x9E3779B97F4A7C15L;

    private static final String CHECK = """
            import sys, h5py, numpy
            for file, path in zip(sys.argv[1::2], sys.argv[2::2]):
                data = h5py.File(file)[path]
                expected = numpy.arange(1, data.size + 1, dtype="u8") * numpy.uint64(0x9E3779B97F4A7C15)
                print(path, list(data.shape), data.dtype, numpy.array_equal(data[...].ravel().view("u8"), expected))
            """;

    record Stored(Path file, String path, long... shape) {}

    private Bits() {}

    static double at(long index) {
        return Double.longBitsToDouble((index + 1) * SPREAD);
    }

    /** The array of a block, with zeros in its halo. */
    static double[] of(Block block) {
        double[] cells = new double[block.arrayLength()];
        Boxes.forEachCell(block, (local, global) -> cells[local] = at(global));
        return cells;
    }

    static double[] of(LongStream indices) {
        return indices.mapToDouble(Bits::at).toArray();
    }

    static void assertSameBits(double[] actual, double[] expected) {
        assertThat(Arrays.mismatch(bits(actual), bits(expected)))
                .as("the first cell that differs")
                .isEqualTo(-1);
    }

    private static long[] bits(double[] cells) {
        return Arrays.stream(cells).mapToLong(Double::doubleToRawLongBits).toArray();
    }

    /** Asks h5py, h5dump and jHDF. */
    static void judge(List<Stored> arrays) throws IOException {
        Object[] arguments = arrays.stream()
                .flatMap(each -> Stream.of(each.file(), each.path()))
                .toArray();
        assertThat(Judges.h5py(CHECK, arguments).lines())
                .containsExactlyElementsOf(arrays.stream()
                        .map(each -> each.path() + " " + Arrays.toString(each.shape()) + " float64 True")
                        .toList());
        for (Stored each : arrays) {
            double[] expected =
                    of(LongStream.range(0, Arrays.stream(each.shape()).reduce(1, Math::multiplyExact)));
            assertSameBits(dump(each), expected);
            try (HdfFile file = new HdfFile(each.file())) {
                Dataset dataset = file.getDatasetByPath(each.path());
                assertThat(dataset.getDimensionsAsLong()).isEqualTo(each.shape());
                assertSameBits((double[]) dataset.getDataFlat(), expected);
            }
        }
    }

    private static double[] dump(Stored array) throws IOException {
        Path raw = Files.createTempFile("cairn-", ".raw");
        try {
            Judges.h5dump("-d", array.path(), "-b", "LE", "-o", raw, array.file());
            DoubleBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(raw))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asDoubleBuffer();
            double[] cells = new double[bytes.remaining()];
            bytes.get(cells);
            return cells;
        } finally {
            Files.delete(raw);
        }
    }
}
