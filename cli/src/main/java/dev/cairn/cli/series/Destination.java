package dev.cairn.cli.series;

import dev.cairn.api.CheckpointNames;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.LimitException;
import dev.cairn.api.SchemaException;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.OutputFile;
import dev.cairn.cli.support.Text;
import dev.cairn.session.Cairn;
import dev.cairn.session.ComponentFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where the files of a series go. The third is written only if the XDMF file needs it. */
record Destination(OutputFile hdf5, OutputFile xdmf, Path components) {
    private static final String KIND = "an earlier series";

    static Destination at(Path hdf5) {
        String name = String.valueOf(hdf5.getFileName());
        if (CheckpointNames.resembles(hdf5)) {
            throw new CommandFailure(hdf5 + " is a checkpoint, or has the name of one. Choose another name with -o");
        }
        return new Destination(
                new OutputFile(hdf5, KIND, file -> hasAttributes(file, "time_dataset", "sequence_dataset")),
                new OutputFile(
                        hdf5.resolveSibling(name.replaceFirst("\\.(h5|hdf5)$", "") + ".xdmf"),
                        KIND,
                        file -> OutputFile.startOf(file).contains('"' + Xdmf.WRITER + '"')),
                // XDMF cannot address a name with these.
                hdf5.resolveSibling(
                        name.replaceFirst("\\.(h5|hdf5)$", "").replaceAll("[:|\\p{Cc}]", "_") + ".components.h5"));
    }

    OutputFile componentsFile() {
        return new OutputFile(components, KIND, file -> hasAttributes(file, ComponentFile.MARK));
    }

    private static boolean hasAttributes(Path file, String... names) {
        try (CheckpointReader reader = Cairn.open(file)) {
            return !reader.isCheckpoint() && reader.attributes("/").keySet().containsAll(List.of(names));
        } catch (DamagedCheckpointException | FormatTooNewException | SchemaException | LimitException e) {
            return false;
        }
    }

    /** The relative path from the files' directory to another, with a slash after each name. */
    String wayTo(Path other) {
        try {
            Path directory = hdf5.path().toAbsolutePath().resolveSibling("").toRealPath();
            Path target = other.toRealPath();
            StringBuilder way = new StringBuilder();
            if (!target.equals(directory)) {
                directory.relativize(target).forEach(name -> way.append(name).append('/'));
            }
            return way.toString();
        } catch (IOException e) {
            throw new CommandFailure(
                    "Cannot find the way from " + hdf5.path() + " to " + other + ": " + Text.reason(e)
                            + ". Choose another place with -o",
                    e);
        }
    }
}
