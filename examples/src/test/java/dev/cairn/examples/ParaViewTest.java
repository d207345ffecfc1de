package dev.cairn.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.testkit.Judges;
import dev.cairn.testkit.Needs;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the real ParaView shows of each example, after a bare {@code cairn series DIR}. */
@Tag("slow")
class ParaViewTest {
    private static final Path COMMAND = Path.of("..", "cli", "target", "cairn.jar");

    @TempDir
    Path runs;

    @Test
    void everyExampleShowsWithItsValuesAndTimes() throws Exception {
        Needs.that(Files.exists(COMMAND), COMMAND + ", which the build of the module cli makes");
        for (String example : List.of("heat", "particles", "agents", "multiblock", "mesh")) {
            Examples.runHere(3, example, runs.resolve(example), 6, 30);
            Process series = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-jar",
                            COMMAND.toString(),
                            "series",
                            runs.resolve(example).toString())
                    .start();
            assertThat(series.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(series.getErrorStream()).asString(StandardCharsets.UTF_8).doesNotContain("series.xdmf");
            assertThat(series.exitValue()).isZero();
        }

        String times = Judges.paraView("""
                def each(example):
                    frames = 0
                    for time, blocks, f in play(sys.argv[1] + '/' + example):
                        assert time == f['heat' if example == 'heat' else 'clock'].attrs['step']
                        frames += 1
                        yield blocks, f
                    print(example, frames, time)

                for (grid,), f in each('heat'):
                    same(grid.on_points['temperature'], f['heat/temperature'])
                    same(grid.points[-1], np.array(f['heat/temperature'].shape[::-1]) - 1)

                for blocks, f in each('particles'):
                    electrons, line = holding(blocks, 'velocity'), holding(blocks, 'field')
                    same(line.on_points['field'], f['patch/field'])
                    same(electrons.points[:, 0], f['patch/electrons/position'])
                    same(electrons.on_points['velocity'], f['patch/electrons/velocity'])
                    assert not electrons.points[:, 1:].any() and len(electrons.cells) == len(electrons.points)

                for (islands,), f in each('agents'):
                    same(islands.on_points['grass'], f['archipelago/grass'])

                for zones, f in each('multiblock'):
                    assert [list(zone.points[0]) for zone in zones] == [[0, 6, 0], [6, 0, 0], [12, 18, 0]]
                    for zone, name in zip(zones, ['chamber', 'inlet', 'outlet']):
                        same(zone.on_points['displacement'], f['zone'][name]['displacement'])

                for (mesh,), f in each('mesh'):
                    same(mesh.points[:, :2], f['mesh/points'])
                    same(mesh.cells, f['mesh/triangles'])
                    same(mesh.on_points['solution/concentration'], f['solution/concentration'])
                """, runs);

        assertThat(times.lines()).hasSize(5).allMatch(line -> line.endsWith(" 3 30.0"));
    }
}
