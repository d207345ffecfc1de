package dev.cairn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Axes;
import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.Decomposition;
import dev.cairn.annotations.FieldArray;
import dev.cairn.annotations.Table;
import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.ImportOptions;
import dev.cairn.api.SchemaException;
import dev.cairn.testkit.Judges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports that give the values which a file means. The netCDF4 library is the judge. */
class ImportOptionsTest extends Strictly {
    private static final ImportOptions DEFAULTS = ImportOptions.defaults();

    @TempDir
    Path inputs;

    @Checkpointed("flow")
    static final class Flow {
        @Decomposition
        @Axes({"y", "x"})
        final Block block;

        @FieldArray
        final double[] t;

        @Attribute
        double time = -1;

        Flow(Block block) {
            this.block = block;
            t = new double[block.arrayLength()];
        }

        Flow() {
            this(Block.split(new long[] {2, 2}, 1, 0));
        }
    }

    @Checkpointed("flow")
    static final class Counts {
        @Decomposition
        final Block block = Block.split(new long[] {2, 2}, 1, 0);

        @FieldArray
        final int[] t = new int[4];
    }

    @Checkpointed("flow")
    static final class Wave {
        @Decomposition
        @Axes({"y", "x"})
        final Block block = Block.split(new long[] {2, 2}, 1, 0);

        @FieldArray(complex = true)
        final double[] t = new double[8];
    }

    record Particle(int id, double x, float[] v, String name) {}

    @Checkpointed("flow")
    static final class Gas {
        @Table
        final List<Particle> t = new ArrayList<>();

        @Attribute
        String title = "";

        @Attribute
        double[] origin = {};
    }

    private Path h5(String statements) {
        Path file = inputs.resolve("start.h5");
        Judges.h5py(
                "import sys, h5py, numpy as np\nf = h5py.File(sys.argv[1], 'w')\n"
                        + "def named(path, *axes):\n"
                        + "    for axis, name in enumerate(axes):\n"
                        + "        f[name] = np.arange(f[path].shape[axis])\n"
                        + "        f[name].make_scale(name)\n"
                        + "        f[path].dims[axis].attach_scale(f[name])\n"
                        + "square = np.array([[0.0, 1], [10, 11]])\n" + statements + "\nf.close()",
                file);
        return file;
    }

    private <T> T imported(T state, Path file, ImportOptions options) {
        on(1, (session, rank) -> {
            session.persist(state);
            session.importFrom(file, options);
        });
        return state;
    }

    private Throwable refused(Object state, Path file, ImportOptions options) {
        return failure(1, (session, rank) -> {
            session.persist(state);
            session.importFrom(file, options);
        });
    }

    @Test
    void conventionsGiveWhatNetcdfGives() {
        Path file = inputs.resolve("all.nc");
        String expected = Judges.conda("""
                import sys, netCDF4, numpy as np
                f4 = np.float32
                forms = dict(
                    packed=('i2', -32767, dict(scale_factor=0.01, add_offset=273.15), [1000, -32767, 0, 1]),
                    single=('i2', None, dict(scale_factor=f4(0.01), add_offset=f4(273.15)), [1000, -32767, 7, 32767]),
                    wide=('i4', None, dict(scale_factor=f4(0.1)), [2**30 + 1, -2147483647, 7, 3]),
                    offset=('f4', None, dict(add_offset=0.1), [1, 2, 3, 4]),
                    unsigned=('i2', None, dict(scale_factor=0.5, _Unsigned='true'), [0, 10000, -25536, -1]),
                    bytes=('i1', -1, dict(_Unsigned='true', valid_range=np.array([1, -6], 'i1')), [0, -100, -1, -3]),
                    missing=('f8', None, dict(missing_value=1e20), [280, 1e20, 290, 300]),
                    several=('i4', 5, dict(missing_value=np.array([-1, -2], 'i4')), [5, -1, -2, 3]),
                    bounded=('f4', None, dict(valid_min=f4(0), valid_max=f4(0.1)), [-1, 0, 0.1, 1]),
                    nan=('f4', np.nan, {}, [np.nan, 9.969209968386869e36, 1, 2]),
                    big=('>i2', None, {}, [-32767, 1, 2, 3]),
                    unfilled=('u1', False, {}, [255, 1, 2, 3]),
                    **{'half_' + kind: (kind, None, {}, [1, 2]) for kind in 'f8 f4 i1 u1 i2 u2 i4 u4 i8'.split()})
                with netCDF4.Dataset(sys.argv[1], 'w') as f:
                    f.createDimension('y', 2), f.createDimension('x', 2)
                    for name, (kind, fill, attributes, cells) in forms.items():
                        v = f.createVariable(name, kind, ('y', 'x'), fill_value=fill, endian='big' if '>' in kind else 'native')
                        v.set_auto_maskandscale(False)
                        v[:len(cells) // 2] = np.array(cells, kind).reshape(-1, 2)
                        v.setncatts(attributes)
                    f.createDimension('inner', 3)
                    f.createVariable('inner', 'f8', ('y', 'x'))[:] = [[1, 2], [3, 4]]
                with netCDF4.Dataset(sys.argv[1]) as f:
                    for name, v in f.variables.items():
                        print(name, *v[:].astype('f8').filled(np.nan).ravel().tolist())
                """, file);

        assertThat(expected.lines()).hasSize(22);
        try (CheckpointReader reader = Cairn.open(file).decoded(warnings::add)) {
            for (String line : expected.replace(" nan", " NaN").lines().toList()) {
                String name = line.split(" ", -1)[0];
                double[] values = Stream.of(line.split(" ", -1))
                        .skip(1)
                        .mapToDouble(Double::parseDouble)
                        .toArray();
                assertThat(imported(new Flow(), file, DEFAULTS.map("flow/t", name)).t)
                        .as(name)
                        .containsExactly(values);
                if (!name.equals("half_i8")) {
                    double[] read = new double[4];
                    reader.read(name, new Flow().block, read);
                    assertThat(read).as(name).containsExactly(values);
                }
            }
        }
    }

    @Test
    void ranksShareAStepOfATransposedAndPackedField() {
        Path file = inputs.resolve("ocean.nc");
        Judges.conda("""
                import sys, netCDF4, numpy as np
                with netCDF4.Dataset(sys.argv[1], 'w') as f:
                    for name, length in dict(time=None, lon=700, depth=3, lat=500).items():
                        f.createDimension(name, length)
                    f.createVariable('time', 'f4', ('time',))[:] = [6, 12, 18]
                    v = f.createVariable('sst', 'i4', ('time', 'lon', 'depth', 'lat'), zlib=True, chunksizes=(2, 300, 2, 170))
                    v.scale_factor = 0.5
                    t, x, z, y = np.indices((3, 700, 3, 500))
                    v[:] = 700 * y + x + 1e6 * z + 1e7 * t
                """, file);
        ImportOptions options =
                DEFAULTS.map("flow", "/").map("flow/t", "sst").step(-2).at("depth", 2);

        on(3, (session, rank) -> {
            Flow flow = new Flow(Block.split(new long[] {500, 700}, 2, rank % 2));
            if (rank < 2) {
                session.persist(flow);
            }
            session.importFrom(file, options);
            double[] expected = new double[flow.t.length];
            Boxes.forEachCell(flow.block, (local, global) -> expected[local] = rank < 2 ? global + 12e6 : 0);
            assertThat(Arrays.mismatch(flow.t, expected)).isEqualTo(-1);
            assertThat(flow.time).isEqualTo(rank < 2 ? 12 : -1);
        });

        assertThat(warnings).isEmpty();
        ImportOptions mapped = DEFAULTS.map("flow/t", "sst");
        assertThat(refused(new Flow(), file, mapped))
                .hasMessageContainingAll("/sst", "axis \"time\"", "ImportOptions.step");
        assertThat(refused(new Flow(), file, mapped.step(0))).hasMessageContaining("ImportOptions.at(\"depth\"");
        assertThat(refused(new Flow(), file, mapped.step(3))).hasMessageContaining("no index 3");
        assertThat(failure(
                                2,
                                (session, rank) -> session.importFrom(
                                        file, DEFAULTS.step(0).missingAs(rank)))
                        .getMessage())
                .contains("equal options");
    }

    @Test
    void aStepIsTheSameForAllVariables() {
        Path file = inputs.resolve("short.nc");
        Judges.conda("""
                import sys, netCDF4
                with netCDF4.Dataset(sys.argv[1], 'w') as f:
                    for name, length in dict(time=None, forecast_time=1, lat=2, lon=2).items():
                        f.createDimension(name, length)
                    f.createVariable('time', 'f8', ('time',))[:] = [10, 20, 30]
                    v = f.createVariable('t', 'f4', ('forecast_time', 'time', 'lat', 'lon'))
                    v[:, 0], v[:, 1] = 1, 2
                """, file);
        ImportOptions options = DEFAULTS.map("flow", "/");

        Flow flow = imported(new Flow(), file, options.step(-2));
        assertThat(flow.t).containsOnly(2);
        assertThat(flow.time).isEqualTo(20);
        assertThat(refused(new Flow(), file, options.step(-1))).hasMessageContaining("only the first 2 of the 3");
        assertThat(refused(new Flow(), file, options.step(0).at("time", 1).at("forecast_time", 0)))
                .hasMessageContaining("time axis left");
        assertThat(refused(new Counts(), file, options.step(0).axis("x", "lon")))
                .hasMessageContaining("@Axes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "f['flow/t'] = square.T; named('flow/t', 'x', 'y')",
                "f['flow/t'] = square.T; named('flow/t', 'Longitude', 'lat')",
                "f['flow/t'] = square[None]",
                "f['flow/t'] = square[..., None].astype('i8')",
                "f['flow/_nc4_non_coord_t'] = square",
                "f['flow/t'] = square; f['flow/t'].attrs['units'] = np.bytes_(b'\\xb0C'); f['flow/t'].dims[0].label = b'\\xe4'; f[b'flow/\\xe4'] = 1",
                "f['flow/t'] = square; f['flow/t'].attrs['units'] = 'K'; f['flow/kind'] = np.dtype('f8'); f['flow/nine'] = np.ones((2,) * 9)"
            })
    void aSquareComesInTheOrderOfTheClass(String statements) {
        Flow flow = imported(new Flow(), h5(statements + "\nf['flow/time'] = 5"), DEFAULTS);

        assertThat(flow.t).containsExactly(0, 1, 10, 11);
        assertThat(flow.time).isEqualTo(5);
        assertThat(warnings).isEmpty();
    }

    @Test
    void pathsAndAxesAreMappedAndMistakesInThemNamed() {
        Path file = h5("f['data/1/t'] = square.T; named('data/1/t', 'east', 'north'); f['data'].attrs['now'] = 2.5");
        ImportOptions options = DEFAULTS.map("flow", "/data/1").map("flow/time", "/data/now");

        Flow flow = imported(new Flow(), file, options.axis("y", "north").axis("x", "east"));
        assertThat(flow.t).containsExactly(0, 1, 10, 11);
        assertThat(flow.time).isEqualTo(2.5);
        assertThat(warnings).isEmpty();
        imported(new Flow(), file, options);
        assertThat(warnings).singleElement().asString().contains("[east, north]", "ImportOptions.axis");

        assertThat(refused(new Flow(), file, DEFAULTS)).hasMessageContaining("ImportOptions.map");
        assertThat(refused(new Flow(), file, DEFAULTS.map("flow/tt", "/data/1/t")))
                .hasMessageContainingAll("/flow/tt", "/flow/time");
        assertThat(refused(new Flow(), file, DEFAULTS.map("flow/t", "/data/2/t")))
                .hasMessageContainingAll("/data/2/t", "/data/1/t");
        assertThat(refused(new Flow(), file, options.at("up", 0))).hasMessageContainingAll("\"up\"", "[east, north]");
    }

    @Test
    void whatAMemberCannotHoldIsRefused() {
        Path file = h5("""
                f['gaps'] = np.array([[1, -9], [3, 4]]); f['gaps'].attrs['_FillValue'] = -9
                f['halves'] = square / 2
                f['broken'] = square; f['broken'].attrs['scale_factor'] = 'ten'
                f['nine'] = np.ones((2,) * 9)
                """);
        ImportOptions gaps = DEFAULTS.map("flow/t", "gaps");

        assertThat(refused(new Counts(), file, gaps))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("/gaps", "missingAs");
        assertThat(imported(new Counts(), file, gaps.missingAs(0)).t).containsExactly(1, 0, 3, 4);
        assertThat(imported(new Counts(), file, gaps.raw()).t).containsExactly(1, -9, 3, 4);
        assertThat(refused(new Counts(), file, DEFAULTS.map("flow/t", "halves")))
                .hasMessageContaining("holds 0.5");
        assertThat(refused(new Flow(), file, DEFAULTS.map("flow/t", "broken")))
                .hasMessageContaining("scale_factor is not one finite number");
        assertThat(refused(new Flow(), file, DEFAULTS.map("flow/t", "nine")))
                .hasMessageContainingAll("9 axes", "at most 8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"complex", "[('real', 'f8'), ('imag', 'f8')]"})
    void complexNumbersFillAComplexMember(String type) {
        Path file =
                h5("f['flow/t'] = np.ascontiguousarray(square.T + 1j).view(" + type + "); named('flow/t', 'x', 'y')");

        assertThat(imported(new Wave(), file, DEFAULTS).t).containsExactly(0, 1, 1, 1, 10, 1, 11, 1);
        assertThat(refused(new Flow(), file, DEFAULTS)).hasMessageContaining("complex = true");
    }

    @Test
    void aCompoundDatasetFillsATable() {
        Path file = h5("""
                rows = np.zeros(60000, [('id', 'i8'), ('px', '>f8'), ('v', 'f4', 3), ('name', 'S5'), ('more', h5py.string_dtype())])
                rows['id'], rows['px'], rows['v'][:, 2] = range(60000), np.arange(60000) / 2, range(60000)
                rows['name'], rows['more'] = 'argon', 'left out'
                f.create_dataset('flow/t', data=rows, chunks=(7000,), compression='gzip')
                f['flow/title'] = 'Über'
                f['flow/origin'] = [1.5, 2]
                """);

        List<Gas> gases = each(2, (session, rank) -> {
            Gas gas = new Gas();
            session.persist(gas);
            session.importFrom(file, DEFAULTS.map("flow/t/x", "flow/t/px"));
            return gas;
        });

        List<Particle> all = gases.stream().flatMap(gas -> gas.t.stream()).toList();
        assertThat(all.stream().map(Particle::id).toList())
                .isEqualTo(IntStream.range(0, 60_000).boxed().toList());
        assertThat(all)
                .allMatch(each -> each.x() == each.id() / 2.0
                        && each.name().equals("argon")
                        && Arrays.equals(each.v(), new float[] {0, 0, each.id()}));
        assertThat(gases.get(1).title).isEqualTo("Über");
        assertThat(gases.get(1).origin).containsExactly(1.5, 2);
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "f['flow/t'].attrs['scale_factor'] = 2.0 | scale_factor",
                "f['flow/t'].attrs['missing_value'] = 10.0 | marks as missing",
                "named('flow/t', 'x', 'y') | has the axes [x, y]"
            })
    void withoutOptionsTheStoredNumbersAreASlip(String statement, String cause) {
        Path file = h5("f['flow/t'] = square; f['flow'].attrs['time'] = 1.0\n" + statement);
        Flow flow = new Flow();
        Step step = (session, rank) -> {
            session.persist(flow);
            session.importFrom(file);
        };

        assertThat(failure(2, step))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll(cause, "ImportOptions", "UNDECODED_IMPORT");
        cairn = Cairn.builder()
                .directory(directory)
                .onWarning((rank, message) -> warnings.add(message))
                .build();
        on(1, step);
        assertThat(flow.t).containsExactly(0, 1, 10, 11);
        assertThat(warnings).singleElement().asString().contains(cause);
    }

    @Test
    void libhdf5SeesTheAxesAsAttached() {
        save(new Flow());

        assertThat(
                        h5py(
                                "print([h5py.h5ds.is_attached(f['flow/t'].id, f['flow'][name].id, axis) for name in 'yx' for axis in (0, 1)])"))
                .isEqualTo("[True, False, False, True]");
    }

    @Test
    void aTruncatedFileIsRefused() throws IOException {
        Path file = h5("f['flow/t'] = square; f['tail'] = np.ones(1000)");
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));

        assertThat(refused(new Flow(), file, DEFAULTS)).isInstanceOf(DamagedCheckpointException.class);
    }
}
