package dev.cairn.cli.diff;

import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.Bar;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Exit;
import dev.cairn.cli.support.Inputs;
import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.Terminal;
import dev.cairn.cli.support.Text;
import dev.cairn.cli.support.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cairn diff}. */
@Command(
        name = "diff",
        header = "Compares two files by value.",
        description = {
            "Compares arrays, attributes and tags, whatever their decomposition, compression or type, and gives the first and the largest difference of each array.",
            "Numbers are equal if |a - b| <= atol + rtol * max(|a|, |b|). NaN equals NaN, -0 equals 0, and an unwritten cell of a sparse array is 0. Packed netCDF numbers are unpacked, axes are matched by name, and the rows of a table by its key."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  cairn diff serial parallel",
            "  cairn diff out/checkpoint-000010.h5 reference.h5 --rtol 1e-6 \\",
            "      --only heat/temperature --no-attributes"
        })
public final class DiffCommand implements Callable<Integer> {
    private static final int LIMIT = 50;

    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(
            index = "0",
            paramLabel = "A",
            description = "A checkpoint, a plain HDF5 file, or a run for its newest checkpoint.")
    private Location fileA = Location.UNSET;

    @Parameters(index = "1", paramLabel = "B", description = "Another.")
    private Location fileB = Location.UNSET;

    @Option(names = "--atol", paramLabel = "X", description = "The absolute tolerance; 0 by default.")
    private double absolute;

    @Option(names = "--rtol", paramLabel = "X", description = "The relative tolerance; 0 by default.")
    private double relative;

    @Option(names = "--only", paramLabel = "PATH", description = "Compare only this array or group. May be repeated.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "PATH", description = "Leave out this array or group. May be repeated.")
    private List<String> excluded = new ArrayList<>();

    @Option(names = "--no-attributes", description = "Leave out attributes and tags.")
    private boolean noAttributes;

    @Option(names = "--all", description = "List every difference, not only the first " + LIMIT + ".")
    private boolean all;

    @Option(names = "--json", description = "Print JSON, with every difference.")
    private boolean json;

    @Mixin
    private final Inputs inputs = new Inputs();

    @Override
    public Integer call() {
        if (absolute < 0 || relative < 0 || !Double.isFinite(absolute) || !Double.isFinite(relative)) {
            throw terminal.misuse("--atol and --rtol must be finite, and 0 or more");
        }
        List<Location> given = List.of(fileA, fileB);
        fileA = Inputs.fileAt(fileA);
        fileB = Inputs.fileAt(fileB);
        if (!json && !given.equals(List.of(fileA, fileB))) {
            terminal.line("Comparing " + fileA + " with " + fileB);
        }
        Comparison result = compare();
        int exit = !result.differences.isEmpty() ? Exit.FOUND : result.notCompared.isEmpty() ? Exit.FINE : Exit.FAILED;
        if (json) {
            terminal.json(Json.object(
                    "a",
                    fileA,
                    "b",
                    fileB,
                    "equal",
                    exit == Exit.FINE,
                    "arraysCompared",
                    result.arraysCompared,
                    "differences",
                    result.differences.stream().map(Difference::toJson),
                    "notCompared",
                    result.notCompared));
        } else {
            print(result);
        }
        return exit;
    }

    private Comparison compare() {
        try (CheckpointReader readerA = inputs.openDecoded(fileA, terminal);
                CheckpointReader readerB = inputs.openDecoded(fileB, terminal);
                Bar bar = terminal.progress("Comparing")) {
            Side a = new Side(fileA, readerA);
            Side b = new Side(fileB, readerB);
            Comparison comparison = new Comparison(a, b, new Tolerance(absolute, relative));
            comparison.run(select(a, b), !noAttributes, bar);
            return comparison;
        }
    }

    private SortedSet<String> select(Side a, Side b) {
        SortedSet<String> paths = new TreeSet<>(a.tree.paths());
        paths.addAll(b.tree.paths());
        List<String> tops = only.isEmpty()
                ? List.of("/")
                : only.stream().map(Tree::normalise).toList();
        List<String> unwanted = excluded.stream().map(Tree::normalise).toList();
        for (String top : tops) {
            if (!paths.contains(top)) {
                throw new CommandFailure(
                        "Neither file has a group or array " + top + ". See 'cairn show' for what they have");
            }
        }
        paths.removeIf(path -> tops.stream().noneMatch(top -> Tree.isWithin(path, top))
                || unwanted.stream().anyMatch(top -> Tree.isWithin(path, top)));
        if (paths.isEmpty()) {
            throw terminal.misuse("--exclude leaves nothing to compare");
        }
        return paths;
    }

    private void print(Comparison result) {
        int count = result.differences.size();
        int shown = all ? count : Math.min(count, LIMIT);
        result.differences.subList(0, shown).forEach(difference -> difference.print(terminal));
        if (shown < count) {
            terminal.line("... and " + Text.count(count - shown, "more difference") + "; add --all to see them");
        }
        result.notCompared.forEach((path, reason) -> terminal.warn(path + " was not compared: " + reason));
        terminal.line((count == 0 ? "No differences" : Text.count(count, "difference"))
                + "; " + Text.count(result.arraysCompared, "array") + " compared"
                + (result.notCompared.isEmpty() ? "" : ", " + result.notCompared.size() + " not"));
    }
}
