package dev.cairn.cli.series;

import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Inputs;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.OutputFile;
import dev.cairn.cli.support.RunFiles;
import dev.cairn.cli.support.Terminal;
import dev.cairn.cli.support.Text;
import dev.cairn.session.ComponentFile;
import dev.cairn.session.SeriesFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes the files of a series. */
@Command(
        name = "series",
        header = "Joins the checkpoints of a run along a time axis.",
        description =
                "Writes an HDF5 file of virtual datasets, for h5py and xarray, and an XDMF file that plays the grids, particles and"
                        + " meshes in ParaView. Both only point to the checkpoints, and copy no data.",
        footer = {
            "%nExamples:",
            "  cairn series out",
            "  cairn series out --time heat/time --only heat/temperature --every 10"
        })
public final class SeriesCommand implements Callable<Integer> {
    @Mixin
    private Terminal terminal = new Terminal();

    @Parameters(paramLabel = "DIR", description = "The directory of a run.")
    private Location run = Location.UNSET;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The HDF5 file; the XDMF file has its name, with .xdmf for .h5. Default: DIR/series.h5.")
    private @Nullable Path output;

    @Option(
            names = "--time",
            paramLabel = "GROUP/NAME",
            description =
                    "The numeric attribute that holds the time, the key of a tag, or 'sequence'. Default: one named time, t, step or iteration that rises, or else the sequence number.")
    private @Nullable String time;

    @Option(
            names = "--position",
            split = ",",
            paramLabel = "NAME",
            description =
                    "The columns that place particles or nodes, such as rx,ry,rz. Default: position, points, or x,y,z.")
    private List<String> position = new ArrayList<>();

    @Option(names = "--only", paramLabel = "PATH", description = "Take only this array or group. May be repeated.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--every",
            paramLabel = "N",
            description = "Take only the checkpoints whose number is a multiple of N.")
    private long every = 1;

    @Option(names = "--verify", description = "Read all data, and skip the checkpoints that fail a checksum.")
    private boolean verify;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        if (every < 1) {
            throw terminal.misuse("--every must be 1 or more");
        }
        Path directory = run.local();
        if (directory == null) {
            throw new CommandFailure(
                    "A series points to its checkpoints as files, which h5py and ParaView cannot follow into a bucket. Download "
                            + run + " first");
        }
        Inputs.requireDirectory(directory);
        Destination destination = Destination.at(output == null ? directory.resolve("series.h5") : output);
        OutputFile hdf5 = destination.hdf5();
        OutputFile xdmf = destination.xdmf();
        List<Path> checkpoints = checkpoints();
        TimeSource times = time == null ? TimeSource.usualIn(checkpoints) : new TimeSource(time);
        Survey survey = new Survey(
                terminal, times, new ArrayFilter(only), new Fields(position), destination.wayTo(directory), verify);
        survey.take(checkpoints);

        survey.series()
                .leftOut()
                .forEach((path, reason) -> terminal.warn(path + " is left out of " + hdf5.path() + ": " + reason));
        survey.fields()
                .leftOut()
                .forEach((path, reason) -> terminal.warn(path + " is left out of " + xdmf.path() + ": " + reason));
        Xdmf.Views views =
                new Xdmf.Views(String.valueOf(destination.components().getFileName()), new ComponentFile());
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        Xdmf.write(survey.steps(), views, text);
        if (!views.file().isEmpty()) {
            destination.componentsFile().write(views.file()::writeTo);
        }
        // The XDMF file even with no field, so that an earlier one does not stay beside the new series.
        hdf5.writeWith(survey.series()::writeTo, xdmf, text::writeTo);
        report(survey, times, hdf5.path(), xdmf.path());
        return survey.exit();
    }

    private List<Path> checkpoints() {
        List<Path> chosen = RunFiles.in(run).checkpoints().entrySet().stream()
                .filter(file -> file.getKey() % every == 0)
                .map(file -> Objects.requireNonNull(file.getValue().local()))
                .toList();
        if (chosen.isEmpty()) {
            throw new CommandFailure(
                    run + " has no readable checkpoint" + (every == 1 ? "" : " whose number is a multiple of " + every)
                            + ". See 'cairn list', and name one run if it holds several");
        }
        if (chosen.size() > SeriesFile.MAX_CHECKPOINTS) {
            throw new CommandFailure("A series holds at most " + Text.count(SeriesFile.MAX_CHECKPOINTS, "checkpoint")
                    + ", not " + chosen.size() + ". Choose fewer with --every");
        }
        return chosen;
    }

    private void report(Survey survey, TimeSource times, Path hdf5, Path xdmf) {
        List<Step> steps = survey.steps();
        List<String> arrays = survey.series().arrays();
        List<String> fields = steps.stream()
                .flatMap(step -> step.fields().stream())
                .map(Field::path)
                .distinct()
                .sorted()
                .toList();
        if (json) {
            Map<String, Object> result = new LinkedHashMap<>();
            result.put("hdf5", hdf5.toString());
            result.put("xdmf", xdmf.toString());
            result.put("sequences", steps.stream().map(Step::sequence).toList());
            result.put("times", steps.stream().map(Step::time).toList());
            result.put("arrays", arrays);
            result.put("fields", fields);
            terminal.json(result);
        } else {
            terminal.line(hdf5 + ": " + Text.count(arrays.size(), "array") + " over "
                    + Text.count(steps.size(), "checkpoint"));
            terminal.line(xdmf + ": " + Text.count(fields.size(), "field") + " from time "
                    + steps.get(0).time() + " to " + steps.get(steps.size() - 1).time()
                    + (time == null ? ", by " + times : ""));
            survey.fields()
                    .unplaced()
                    .forEach(table ->
                            terminal.line(table + " has no positions to show it at; --position names its columns"));
        }
    }
}
