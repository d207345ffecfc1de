package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.OwnedRegion;
import dev.cairn.api.Progress;
import dev.cairn.api.Rows;
import dev.cairn.testkit.Judges;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Named axes as xarray, netCDF and h5py see them, and what else a reader tells of an array. */
class AxesTest extends OnThreads {
    private static final long[] SHAPE = {40, 30};

    @Checkpointed("flow")
    static final class Flow {
        @Decomposition
        @Axes({"y", "x"})
        final Block block;

        @Decomposition
        final Block patch;

        @Decomposition
        final Block columns;

        @Decomposition
        @Axes("ion")
        Rows ions = Rows.of(0);

        @FieldArray(on = "block", units = "K", compression = "deflate")
        final double[] temperature;

        @FieldArray(on = "block", components = 2, componentsFirst = true)
        @Axes(
                value = {"y", "x"},
                components = "Richtung")
        final float[] wind;

        @FieldArray(on = "columns", units = "m")
        final double[] x;

        @FieldArray(on = "patch", sparse = true)
        final int[] level = {5, 6};

        @FieldArray(on = "ions", components = 3)
        double[] velocity = {};

        @Attribute
        long step = 4;

        Flow(int rank) {
            block = Block.split(SHAPE, 2, rank).withGhosts(1);
            patch = Block.of(SHAPE, new long[] {39 - 39L * rank, 3}, new long[] {1, 2});
            columns = span(30, 15L * rank, 15L * rank + 15);
            temperature = new double[block.arrayLength()];
            Boxes.forEachCell(block, (local, global) -> temperature[local] = global);
            wind = new float[2 * block.arrayLength()];
            x = IntStream.range(15 * rank, 15 * rank + 15)
                    .mapToDouble(i -> i / 2.0)
                    .toArray();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void xarrayShowsNamesUnitsAndCoordinates(int ions) {
        Path file = save(2, rank -> {
                    Flow flow = new Flow(rank);
                    flow.ions = Rows.of(ions);
                    flow.velocity = new double[3 * ions];
                    return List.of(flow);
                })
                .checkpoint()
                .path();
        assertThat(Judges.conda("""
                        import sys, warnings, xarray
                        for engine in ("netcdf4", "h5netcdf"):
                            with xarray.open_dataset(sys.argv[1], group="flow", engine=engine) as flow:
                                heat = flow.temperature
                                print(sorted(flow.data_vars), heat.dims, heat.units, flow.x.units, float(heat.sel(x=1.5)[2]),
                                      flow.wind.dims, dict(flow.velocity.sizes), flow.level.dims, int(flow.step))
                        """, file).lines())
                .hasSize(2)
                .containsOnly(
                        "['level', 'temperature', 'velocity', 'wind'] ('y', 'x') K m 63.0 ('Richtung', 'y', 'x') {'ion': "
                                + 2 * ions + ", 'velocity_component': 3} ('level_0', 'level_1') 4");
        assertThat(Judges.h5py(
                        "import sys, h5py\nprint([axis[0].name for axis in h5py.File(sys.argv[1])['flow/temperature'].dims])",
                        file))
                .isEqualToIgnoringNewLines("['/flow/y', '/flow/x']");
        on(2, (session, rank) -> load(session, new Flow(rank)));
        assertThat(warnings).isEmpty();
    }

    @Test
    void aReaderTellsAxesOwnersAndProgress() {
        on(2, (session, rank) -> {
            session.begin();
            session.persist(new Flow(rank));
            session.write("extra", Rows.of(rank + 1), new int[rank + 1]);
            session.commit();
        });
        try (CheckpointReader reader = Cairn.open(newest())) {
            assertThat(reader.axes("flow/wind")).containsExactly("Richtung", "y", "x");
            assertThat(reader.axes("extra")).containsExactly("");
            assertThat(reader.componentAxis("flow/wind")).hasValue(0);
            assertThat(reader.componentAxis("flow/velocity")).hasValue(1);
            assertThat(reader.componentAxis("flow/x")).isEmpty();
            Flow second = new Flow(1);
            assertThat(reader.owners().filter(owned -> owned.rank() == 1))
                    .containsExactlyInAnyOrder(
                            new OwnedRegion("/flow/temperature", 1, second.block.withGhosts(0)),
                            new OwnedRegion("/flow/wind", 1, second.block.withGhosts(0)),
                            new OwnedRegion("/flow/x", 1, second.columns),
                            new OwnedRegion("/flow/level", 1, second.patch),
                            new OwnedRegion("/extra", 1, Rows.of(2, 1, 3)));
            List<Progress> progress = new ArrayList<>();
            reader.verify(progress::add);
            assertThat(progress.get(progress.size() - 1).bytesDone())
                    .isEqualTo(progress.get(0).bytesTotal())
                    .isPositive();
        }
    }

    @Checkpointed("sparse")
    record Patch(
            @Decomposition Block block,
            @FieldArray(sparse = true) int[] cells) {}

    @Test
    void cellsThatWereNeverWrittenCanBeReadAsZero() {
        int length = 3_000_000;
        save(new Patch(span(length, 5, 7), new int[] {1, 2}), new Patch(span(length, 2_000_000, 2_000_001), new int[] {3
        }));
        try (CheckpointReader reader = Cairn.open(newest())) {
            int[] cells = new int[length];
            Arrays.fill(cells, -1);
            reader.readOrZero("sparse/cells", span(length, 0, length), cells);
            assertThat(IntStream.range(0, length)
                            .filter(cell -> cells[cell] != 0)
                            .mapToObj(cell -> cell + "=" + cells[cell]))
                    .containsExactly("5=1", "6=2", "2000000=3");
            assertThat(reader.isSparse("sparse/cells")).isTrue();
        }
    }

    @Checkpointed("a")
    record Lengths(
            @FieldArray @Axes("n") int[] one,
            @FieldArray @Axes("n") int[] other) {}

    @Checkpointed("a")
    record Count(@FieldArray @Axes({"i", "j"}) int[] line) {}

    @Checkpointed("a")
    record Namesake(
            @FieldArray @Axes("table") int[] line,
            @FieldArray int[][] table) {}

    @Checkpointed("a")
    record Twice(
            @FieldArray @Axes({"i", "i"}) int[][] square,
            @FieldArray @Axes("a/b") int[] line,
            @Attribute @Axes("i") int step) {}

    @Test
    void namesThatDoNotFitAreRefusedBeforeAnythingIsWritten() {
        assertThatThrownBy(() -> save(new Lengths(new int[2], new int[3])))
                .hasMessageContainingAll("\"n\"", "2 in /a/one", "3 in /a/other");
        assertThatThrownBy(() -> save(new Count(new int[2]))).hasMessageContainingAll("/a/line", "[i, j]");
        assertThatThrownBy(() -> save(new Namesake(new int[2], new int[2][2])))
                .hasMessageContainingAll("/a/table", "Rename");
        assertThatThrownBy(() -> save(new Twice(new int[1][1], new int[1], 0)))
                .hasMessageContainingAll("[i, i]", "a/b", "step has @Axes");
        assertThat(files()).isEmpty();
    }
}
