package dev.cairn.cli.plot;

import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.Bar;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Exit;
import dev.cairn.cli.support.Inputs;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.Terminal;
import dev.cairn.cli.support.Text;
import dev.cairn.cli.support.Tree;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code plot} command. */
@Command(
        name = "plot",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = {
            "Draws a slice of an array, its owners, particles, or a trace, as a PNG picture.",
            "",
            "A slice shows the last two axes, and cuts the others in the middle. One axis gives a line. A slice with"
                    + " more cells than pixels is reduced while it is read: each pixel shows the mean of its finite"
                    + " cells (see --reduce), or the colour of NaN or infinity if any of its cells is one.",
            "",
            "A table or a group gives a scatter plot of its positions, or of the columns that -x and -y name. A component is named as velocity:0.",
            ""
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  cairn plot out heat/temperature -o heat.png",
            "  cairn plot out gas/particles --color mass",
            "  cairn plot out/checkpoint-000004.h5 heat/temperature --at 2=10 --log",
            "  cairn plot out/checkpoint-000004.h5 heat/temperature --owners",
            "  cairn plot traces/commit-000004.json"
        })
public final class PlotCommand implements Callable<Integer> {
    private static final List<String> VALUE_OPTIONS = List.of("--min", "--max", "--log", "--reduce");
    private static final List<String> SLICE_OPTIONS = List.of("--at", "-x", "-y", "--component", "--owners", "--color");
    private static final int MOST_LISTED = 8;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "A checkpoint, a run for its newest checkpoint, a plain HDF5 file, or a trace in JSON.")
    private Location file = Location.UNSET;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "ARRAY",
            description = "The path of an array or a table, unless the file has only one array.")
    private @Nullable String array;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "PNG",
            description = "The picture (in the working directory, named after FILE and ARRAY).")
    private @Nullable Path output;

    @Mixin
    private Selection selection = new Selection();

    @Option(names = "--owners", description = "Colour each cell by the rank that owned it.")
    private boolean owners;

    @Option(
            names = {"--color", "--colour"},
            paramLabel = "COLUMN",
            description = "Colour the dots of a scatter plot by this column.")
    private @Nullable String colour;

    @Mixin
    private Style style = new Style();

    @Option(
            names = "--size",
            paramLabel = "WxH",
            converter = SizeConverter.class,
            description = "The picture's pixels (1200x900; up to 3840x2160).")
    private @Nullable Size size;

    @Option(
            names = "--title",
            paramLabel = "TEXT",
            description = "The heading (the array's path, or the trace's name).")
    private @Nullable String title;

    @Mixin
    private Inputs inputs = new Inputs();

    @Mixin
    private Terminal terminal = new Terminal();

    private PlotCommand() {}

    @Override
    public Integer call() {
        style.check(terminal);
        file = Inputs.fileAt(file);
        Path local = file.local();
        if (local != null) {
            Inputs.requireFile(local);
        } else if (fileName().endsWith(".json")) {
            throw new CommandFailure("A trace is not read from a bucket. Download " + file + " first");
        }
        boolean trace = local != null
                && Trace.looksLikeJson(local)
                && (array == null || fileName().endsWith(".json"));
        terminal.line((trace ? plotTrace(Objects.requireNonNull(local)) : plotArray())
                .path()
                .toString());
        return Exit.FINE;
    }

    private PngFile plotTrace(Path trace) {
        if (array != null) {
            throw terminal.misuse(file + " is JSON, and a trace has no arrays; leave out '" + array + "'");
        }
        refuse(VALUE_OPTIONS, "a trace");
        refuse(SLICE_OPTIONS, "a trace");
        PngFile png = destination("");
        TimelinePlot plot = new TimelinePlot(new Trace(trace));
        png.write(plot.draw(Objects.requireNonNullElseGet(size, plot::naturalSize), heading(fileName())).image);
        return png;
    }

    private PngFile plotArray() {
        try (CheckpointReader reader = inputs.openDecoded(file, terminal)) {
            String group = array == null ? null : Tree.normalise(array).replaceFirst("/$", "");
            if (group != null && reader.arrays().stream().anyMatch(path -> path.startsWith(group + "/"))) {
                return plotRows(reader, group);
            }
            refuse(List.of("--color"), "an array; name its table");
            Slice slice = selection.of(reader, findArray(reader));
            PngFile png = destination(slice.array() + (owners ? "-owners" : ""));
            Figure figure = owners ? drawOwners(reader, slice) : drawValues(reader, slice);
            List<String> parts = new ArrayList<>(Sheet.position(reader, slice));
            parts.add(fileName());
            figure.headings(
                    heading((owners ? "Owners of " : "") + slice.array().substring(1)), String.join("  ·  ", parts));
            png.write(figure.image);
            return png;
        }
    }

    private PngFile plotRows(CheckpointReader reader, String group) {
        refuse(List.of("--at", "--component", "--owners", "--reduce"), "a scatter plot");
        refuse(colour == null ? VALUE_OPTIONS : List.of(), "a scatter plot that has no --color");
        PngFile png = destination(group);
        Figure figure = new ScatterPlot(reader, group, selection.across, selection.up, colour)
                .draw(Objects.requireNonNullElse(size, Size.DEFAULT), style);
        figure.headings(heading(group.replaceFirst("^/", "")), fileName());
        png.write(figure.image);
        return png;
    }

    private Figure drawValues(CheckpointReader reader, Slice slice) {
        SliceReader cells = new SliceReader(reader, slice);
        long written = cells.count();
        if (written > SliceReader.MOST_CELLS) {
            throw new CommandFailure("This slice of " + slice.array() + " has " + Text.count(written, "cell")
                    + ", and plot reads at most " + Text.count(SliceReader.MOST_CELLS, "cell")
                    + ". Narrow it with --at AXIS=FROM:TO");
        }
        Sheet sheet = Sheet.of(reader, slice, Objects.requireNonNullElse(size, Size.DEFAULT), !slice.isLine());
        FieldPlot plot = new FieldPlot(sheet, style, slice.isLine());
        try (Bar bar = terminal.progress(slice.array())) {
            cells.read(plot.raster(), done -> bar.update(done * Double.BYTES, written * Double.BYTES));
        }
        if (cells.takesUnwrittenForZero()) {
            terminal.warn(file + " does not record which cells of " + slice.array()
                    + " were written, so the others show as 0");
        }
        String name = slice.array().substring(slice.array().lastIndexOf('/') + 1);
        plot.draw(
                Values.withUnits(name, Values.units(reader, slice.array())),
                slice.whole().cells() - written);
        return sheet.figure();
    }

    private Figure drawOwners(CheckpointReader reader, Slice slice) {
        refuse(VALUE_OPTIONS, "--owners");
        Sheet sheet = Sheet.of(reader, slice, Objects.requireNonNullElse(size, Size.DEFAULT), true);
        OwnerPlot plot = new OwnerPlot(sheet);
        if (!slice.forEachOwner(reader, plot::add)) {
            throw new CommandFailure(file + " does not record who owned " + slice.array()
                    + "; only a checkpoint does, for an array with a decomposition. Leave out --owners");
        }
        plot.draw(slice.whole().cells(), reader.checkpoint().rankCount());
        return sheet.figure();
    }

    private String findArray(CheckpointReader reader) {
        List<String> arrays = reader.arrays();
        if (array == null && arrays.size() == 1) {
            return arrays.get(0);
        }
        String known = arrays.isEmpty()
                ? "it has none"
                : "it has " + String.join(", ", arrays.subList(0, Math.min(arrays.size(), MOST_LISTED)))
                        + (arrays.size() > MOST_LISTED ? " and more, which 'cairn show' lists" : "");
        if (array == null) {
            throw terminal.misuse("Name an array of " + file + ", or a table or a group for a scatter plot; " + known);
        }
        String path = array.startsWith("/") ? array : "/" + array;
        if (!arrays.contains(path)) {
            String reason = reader.unreadable().get(path);
            throw new CommandFailure(
                    reason != null
                            ? path + " of " + file + " cannot be read: " + reason
                            : file + " has no array " + path + "; " + known);
        }
        return path;
    }

    private void refuse(List<String> options, String what) {
        for (String option : options) {
            if (command.commandLine().getParseResult().hasMatchedOption(option)) {
                throw terminal.misuse(option + " does not go with " + what);
            }
        }
    }

    private PngFile destination(String suffix) {
        return output != null ? new PngFile(output) : PngFile.named(fileName().replaceFirst("\\.[^.]*$", "") + suffix);
    }

    private String heading(String otherwise) {
        return Objects.requireNonNullElse(title, otherwise);
    }

    private String fileName() {
        return file.name();
    }

    static final class SizeConverter implements ITypeConverter<Size> {
        @Override
        public Size convert(String text) {
            return Size.parse(text);
        }
    }
}
