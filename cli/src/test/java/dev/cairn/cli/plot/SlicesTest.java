package dev.cairn.cli.plot;

import static dev.cairn.cli.plot.Picture.plot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.testkit.Judges;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlicesTest {
    @TempDir
    Path directory;

    private static void assertShows(Picture picture, int columns, int rows, IntBinaryOperator value) {
        double low = value.applyAsInt(0, 0);
        double high = value.applyAsInt(columns - 1, rows - 1);
        for (int x = 0; x < columns; x++) {
            for (int y = 0; y < rows; y++) {
                assertThat(picture.cell(x, columns, y, rows))
                        .as("cell %d, %d", x, y)
                        .isEqualTo(Colours.ofValue((value.applyAsInt(x, y) - low) / (high - low)));
            }
        }
        assertThat((double) picture.area().width / picture.area().height)
                .isCloseTo((double) columns / rows, within(0.02));
    }

    /** Each cell holds its own number, and the scale is fixed, so that a colour tells which cell is shown. */
    private static void assertCells(Picture picture, int columns, int rows, IntBinaryOperator number) {
        for (int x = 0; x < columns; x++) {
            for (int y = 0; y < rows; y++) {
                assertThat(picture.cell(x, columns, y, rows))
                        .as("cell %d, %d", x, y)
                        .isEqualTo(Colours.ofValue(number.applyAsInt(x, y) / 255.0));
            }
        }
    }

    @Test
    void anyTwoAxesAreShownAndTheOthersCut() {
        Path file = Samples.array(directory, Samples.counting(3 * 4 * 3 * 5), 3, 4, 3, 5);
        assertShows(plot(file), 5, 3, (x, y) -> 5 * y + x);
        assertCells(plot(file, "a", "--min=0", "--max=255"), 5, 3, (x, y) -> 60 + 30 + 5 * y + x);
        assertCells(plot(file, "/a", "--min=0", "--max=255", "--at", "3=-1,0=0"), 3, 4, (x, y) -> 15 * y + 5 * x + 4);
        assertCells(
                plot(file, "--min=0", "--max=255", "-x", 0, "-y", 3, "--at", "3=1:4"),
                3,
                3,
                (x, y) -> 60 * x + 30 + 5 + y + 1);
    }

    @Checkpointed("flow")
    static final class Flow {
        @Decomposition
        @Axes({"y", "x"})
        final Block block = Block.split(new long[] {2, 4}, 1, 0);

        @FieldArray(components = 3, units = "m/s")
        final double[] last = Samples.counting(24);

        @FieldArray(components = 3, componentsFirst = true)
        final double[] first = Samples.counting(24);
    }

    @Test
    void componentsAndAxesAreChosenByName() {
        Path file = Samples.commit(directory, 1, (session, world) -> session.persist(new Flow()));
        assertCells(plot(file, "flow/last", "--min=0", "--max=255"), 4, 2, (x, y) -> 12 * y + 3 * x);
        assertCells(
                plot(file, "flow/last", "--min=0", "--max=255", "--component=2", "-x", "y"),
                2,
                4,
                (x, y) -> 12 * x + 3 * y + 2);
        assertCells(plot(file, "flow/first", "--min=0", "--max=255", "--component=1"), 4, 2, (x, y) -> 8 + 4 * y + x);
    }

    @Test
    void everyElementTypeIsDrawn() {
        for (Object values : List.of(
                new boolean[] {false, true, false, true},
                new byte[] {-1, 1, -1, 1},
                new char[] {1, 9, 1, 9},
                new long[] {Long.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE},
                new float[] {1, 2, 1, 2},
                new double[] {-Double.MAX_VALUE, Double.MAX_VALUE, -Double.MAX_VALUE, Double.MAX_VALUE},
                new double[] {0, Double.MIN_VALUE, 0, Double.MIN_VALUE},
                new double[] {1, Math.nextUp(1.0), 1, Math.nextUp(1.0)})) {
            assertShows(plot(Samples.array(directory, values, 2, 2), "--size=400x300"), 2, 2, (x, y) -> x);
        }
    }

    @Test
    void whatIsOffTheScaleIsSetApart() {
        double[] values = {1, 10, 1000, -5, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0};
        Path file = Samples.array(directory, values, 2, 4);
        Picture log = plot(file, "--log");
        assertThat(IntStream.range(0, 8).map(cell -> log.cell(cell % 4, 4, cell / 4, 2)))
                .containsExactly(
                        Colours.ofValue(0),
                        Colours.ofValue(1 / 3.0),
                        Colours.ofValue(1),
                        Mark.NOT_POSITIVE.colour,
                        Mark.NAN.colour,
                        Mark.PLUS_INFINITY.colour,
                        Mark.MINUS_INFINITY.colour,
                        Mark.NOT_POSITIVE.colour);
        assertThat(log.coloursBelow()).contains(Mark.NAN.colour, Mark.PLUS_INFINITY.colour);
        Picture fixed = plot(file, "--min=0", "--max=50");
        assertThat(IntStream.range(1, 4).map(x -> fixed.cell(x, 4, 0, 2)))
                .containsExactly(Colours.ofValue(0.2), Colours.ofValue(1), Colours.ofValue(0));
        assertThat(plot(file, "--min=5000").cell(2, 4, 0, 2)).isEqualTo(Colours.ofValue(0));
        assertThat(plot(file, "--max=-50").cell(3, 4, 0, 2)).isEqualTo(Colours.ofValue(1));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 5, Double.NaN})
    void aConstantFieldHasOneColour(double value) {
        double[] values = new double[1000 * 700];
        Arrays.fill(values, value);
        assertThat(plot(Samples.array(directory, values, 1000, 700), "--size=400x300")
                        .pixels()
                        .distinct())
                .containsExactly(Double.isNaN(value) ? Mark.NAN.colour : Colours.ofValue(0.5));
    }

    @Test
    void aLargeSliceIsReducedAndHidesNoNaN() {
        int side = 1500;
        float[] values = new float[side * side];
        for (int cell = 0; cell < values.length; cell++) {
            values[cell] = cell % side < side / 2 ? (cell + cell / side) % 2 : cell / side < 1200 ? 0.25f : 0.75f;
        }
        values[150 * side + 1350] = Float.NaN;
        Path file = Samples.array(directory, values, side, side);
        Picture mean = plot(file, "--size=400x300");
        // A pixel covers 7 or 8 cells each way.
        assertThat(mean.at(0.25, 0.5))
                .isIn(IntStream.rangeClosed(125, 130)
                        .mapToObj(step -> Colours.ofValue(step / 255.0))
                        .toList());
        assertThat(mean.at(0.75, 0.79)).isEqualTo(Colours.ofValue(0.25));
        assertThat(mean.at(0.75, 0.81)).isEqualTo(Colours.ofValue(0.75));
        assertThat(mean.count(Mark.NAN.colour)).isOne();
        assertThat(mean.at(1350.5 / side, 150.5 / side)).isEqualTo(Mark.NAN.colour);
        assertThat(plot(file, "--size=400x300", "--reduce=max").at(0.25, 0.5)).isEqualTo(Colours.ofValue(1));
        Picture transposed = plot(file, "--size=400x300", "--reduce=min", "-x", 0);
        assertThat(transposed.at(0.5, 0.25)).isEqualTo(Colours.ofValue(0));
        assertThat(transposed.at(0.81, 0.75)).isEqualTo(Colours.ofValue(0.75));
    }

    @Checkpointed("amr")
    static final class Island {
        @Decomposition
        final Block block;

        @FieldArray(sparse = true)
        final double[] level = new double[64];

        Island(long row, long column, double value) {
            block = Block.of(new long[] {1 << 29, 1 << 29}, new long[] {row, column}, new long[] {8, 8});
            Arrays.fill(level, value);
        }
    }

    @Test
    void aHugeSparseArrayCostsOnlyItsWrittenCells() {
        Path file = Samples.commit(
                directory,
                2,
                (session, world) -> session.persist(
                        world.rank() == 0 ? new Island(4, 8, 0) : new Island((1 << 29) - 8, (1 << 29) - 8, 7)));
        Picture all = plot(file);
        assertThat(all.at(0, 0)).isEqualTo(Colours.ofValue(0));
        assertThat(all.at(0.9999, 0.9999)).isEqualTo(Colours.ofValue(1));
        assertThat(all.count(Mark.UNWRITTEN.colour)).isEqualTo(all.pixels().count() - 2);
        Picture near = plot(file, "--at", "0=:16,1=2:18", "--min=0", "--max=1");
        for (int x = 0; x < 16; x++) {
            for (int y = 0; y < 16; y++) {
                assertThat(near.cell(x, 16, y, 16))
                        .isEqualTo(y >= 4 && y < 12 && x >= 6 && x < 14 ? Colours.ofValue(0) : Mark.UNWRITTEN.colour);
            }
        }
        Picture owners = plot(file, "--owners");
        assertThat(owners.at(0, 0)).isEqualTo(Colours.ofRank(0));
        assertThat(owners.at(0.9999, 0.9999)).isEqualTo(Colours.ofRank(1));
    }

    @Test
    void oneAxisGivesALineWithGaps() {
        Picture line = plot(Samples.array(directory, new double[] {1, 9, Double.NaN, 3, 5}, 5), "--min=0", "--max=10");
        assertThat(List.of(
                        line.at(0.1, 0.1), line.at(0.2, 0.5), line.at(0.3, 0.9), line.at(0.7, 0.3), line.at(0.9, 0.5)))
                .containsOnly(Colours.LINE);
        assertThat(line.at(0.5, 0.6)).isEqualTo(Mark.NAN.colour);
        assertThat(line.at(0.1, 0.85)).isEqualTo(Colours.PAPER);
    }

    @Test
    void aLongLineHasABandOfItsRange() {
        double[] values = IntStream.range(0, 100_000)
                .mapToDouble(cell -> cell % 2 == 0 ? 3 : 7)
                .toArray();
        Picture line = plot(Samples.array(directory, values, values.length), "--min=0", "--max=10");
        assertThat(Stream.of(0.25, 0.35, 0.5, 0.65, 0.75).map(up -> line.at(0.5, up)))
                .containsExactly(Colours.PAPER, Colours.BAND, Colours.LINE, Colours.BAND, Colours.PAPER);
    }

    @Test
    void aPlainFileIsDrawnAtItsCoordinates() {
        Path file = directory.resolve("plain.h5");
        Judges.h5py("""
                import sys, h5py, numpy
                with h5py.File(sys.argv[1], "w") as f:
                    a = f.create_dataset("a", data=numpy.arange(8, dtype=">i2").reshape(2, 4))
                    for axis, (name, values) in enumerate([("y", [3.0, 1.0]), ("x", [1.0, 2.0, 4.0, 8.0])]):
                        f[name] = values
                        f[name].make_scale(name)
                        a.dims[axis].attach_scale(f[name])
                """, file);
        Picture picture = plot(file, "a", "--min=0", "--max=255");
        // The cells along x meet at 1.5, 3 and 6, between 0.5 and 10. The first row has the greater y.
        assertThat((double) picture.area().width / picture.area().height).isCloseTo(9.5 / 4, within(0.02));
        assertThat(Stream.of(1.4, 1.6, 2.9, 3.1, 5.9, 6.1).map(x -> picture.at((x - 0.5) / 9.5, 0.75)))
                .containsExactlyElementsOf(Stream.of(0, 1, 1, 2, 2, 3)
                        .map(cell -> Colours.ofValue(cell / 255.0))
                        .toList());
        assertThat(picture.at(0.01, 0.25)).isEqualTo(Colours.ofValue(4 / 255.0));
    }

    @Test
    void ownersHaveTheColoursOfTheirRanks() {
        Path file = Samples.commit(directory, 4, (session, world) -> {
            Block block = Block.split(new long[] {8, 8}, world);
            session.write("/a", block, new double[block.arrayLength()]);
        });
        Picture owners = plot(file, "--owners");
        assertThat(List.of(owners.at(0.1, 0.1), owners.at(0.9, 0.1), owners.at(0.1, 0.9), owners.at(0.9, 0.9)))
                .containsExactly(
                        Colours.ofRank(0), Colours.ofRank(1 / 3.0), Colours.ofRank(2 / 3.0), Colours.ofRank(1));
    }

    @Checkpointed("mesh")
    static final class Nodes {
        @Decomposition
        final IndexMap nodes;

        @FieldArray(components = 2, sparse = true)
        final double[] point = new double[6];

        Nodes(int rank) {
            nodes = IndexMap.of(
                    5, rank == 0 ? new long[] {3, 0, 1} : new long[] {2, 1, 0}, new boolean[] {true, true, false});
        }
    }

    @Test
    void theRowsOfAnIndexMapGoToTheirOwners() {
        Picture owners = plot(
                Samples.commit(directory, 2, (session, world) -> session.persist(new Nodes(world.rank()))), "--owners");
        assertThat(IntStream.range(0, 5).map(row -> owners.at((row + 0.5) / 5, 0.1)))
                .containsExactly(
                        Colours.ofRank(0),
                        Colours.ofRank(1),
                        Colours.ofRank(1),
                        Colours.ofRank(0),
                        Mark.UNWRITTEN.colour);
    }
}
