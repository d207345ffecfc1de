package dev.cairn.cli.series;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import dev.cairn.api.Parts;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.cli.Run;
import dev.cairn.mpi.Ranks;
import dev.cairn.session.Cairn;
import dev.cairn.testkit.Judges;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the real ParaView shows of a series, from one file and from parts. */
@Tag("slow")
class ParaViewTest {
    @TempDir
    Path directory;

    record Grain(long id, double[] position, double[] velocity) {}

    record Point(float x, float y) {}

    record Tracer(Point position, int age) {}

    @Checkpointed("flow")
    static final class Flow {
        @Decomposition
        @Axes({"y", "x"})
        Block block;

        @FieldArray
        double[] pressure;

        @FieldArray(components = 3, componentsFirst = true)
        double[] wind;

        @FieldArray(components = 4)
        double[] species;

        @FieldArray(components = 1)
        double[] single;

        @Attribute
        double[] origin = {10, -1};

        @Attribute
        double[] spacing = {0.5, 0.25};

        @Attribute
        double time;

        @Table
        List<Grain> grains = new ArrayList<>();

        @Table
        List<Tracer> tracers = new ArrayList<>();
    }

    @Checkpointed("solid")
    static final class Solid {
        @FieldArray
        double[][] points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}};

        @FieldArray
        int[][] cells = {{0, 1, 2, 3}, {1, 2, 3, 4}};

        @FieldArray
        double[] stress = {7, 8};

        @FieldArray
        double[] heat = {1, 2, 3, 4, 5};
    }

    private void write(Cairn.Builder settings) {
        SessionFactory cairn = settings.build();
        Ranks.threads(2, world -> {
            try (Session session = cairn.openSession(world)) {
                Flow flow = new Flow();
                flow.block = Block.split(new long[] {4, 3}, 2, world.rank());
                session.persist(flow);
                session.persist(new Solid());
                for (int step = 1; step <= 3; step++) {
                    flow.time = step / 4.0;
                    flow.pressure = Runs.ramp(step + 10 * world.rank(), flow.block.arrayLength());
                    flow.wind = Runs.ramp(step + world.rank(), 3 * flow.pressure.length);
                    flow.species = Runs.ramp(step + world.rank(), 4 * flow.pressure.length);
                    flow.single = flow.pressure.clone();
                    flow.grains.add(new Grain(
                            10L * step + world.rank(), new double[] {step, world.rank(), 0.5}, new double[] {1, step, 3
                            }));
                    flow.tracers.add(new Tracer(new Point(step, world.rank() + 0.5f), step));
                    session.begin();
                    session.commit();
                }
            }
        });
    }

    @Test
    void gridsParticlesAndMeshesShowWhereAndWhenTheyAre() {
        write(Cairn.builder().directory(directory.resolve("one")));
        write(Cairn.builder().directory(directory.resolve("parts")).parts(Parts.perRank()));
        for (String run : List.of("one", "parts")) {
            assertThat(Run.cairn("series", directory.resolve(run)).exits(0).err())
                    .doesNotContain("series.xdmf");
            // Cairn reads the joined components as HDF5 does.
            Path components = directory.resolve(run + "/series.components.h5");
            Path copy = directory.resolve(run + ".h5");
            Judges.h5py("""
                    import sys, h5py
                    with h5py.File(sys.argv[1]) as views, h5py.File(sys.argv[2], 'w') as copy:
                        for name in views:
                            copy[name] = views[name][()]
                    """, components, copy);
            Run.cairn("diff", components, copy, "--no-attributes").exits(0);
        }

        String times = Judges.paraView("""
                for run in 'one', 'parts':
                    for time, blocks, f in play(sys.argv[1] + '/' + run):
                        grid, grains, tracers, solid = (holding(blocks, name) for name in ('pressure', 'id', 'age', 'heat'))
                        print(time)
                        same(grid.on_points['pressure'], f['flow/pressure'])
                        same(grid.on_points['wind'], np.moveaxis(f['flow/wind'], 0, -1))
                        same(grid.on_points['species/2'], f['flow/species'][..., 2])
                        same(grid.on_points['single'], f['flow/single'])
                        same(grid.points[[0, -1]], [[-1, 10, 0], [-0.5, 11.5, 0]])
                        same(grains.points, f['flow/grains/position'])
                        same(grains.on_points['velocity'], f['flow/grains/velocity'])
                        same(grains.on_points['id'], f['flow/grains/id'])
                        assert len(grains.points) == len(grains.cells) == 8 * time
                        same(tracers.points.T, [f['flow/tracers/position/x'], f['flow/tracers/position/y'], [0] * len(tracers.points)])
                        same(tracers.on_points['age'], f['flow/tracers/age'])
                        same(solid.points, f['solid/points'])
                        same(solid.cells, f['solid/cells'])
                        same(solid.on_cells['stress'], [7, 8])
                        same(solid.on_points['heat'], [1, 2, 3, 4, 5])
                        assert solid.kinds == {10}
                """, directory);

        assertThat(times.lines()).containsExactly("0.25", "0.5", "0.75", "0.25", "0.5", "0.75");
    }
}
