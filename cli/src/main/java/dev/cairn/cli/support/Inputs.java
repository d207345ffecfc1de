package dev.cairn.cli.support;

import dev.cairn.api.CheckpointReader;
import dev.cairn.session.Cairn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Option;

/** A mixin that opens the files named on the command line. */
public final class Inputs {
    @Option(
            names = "--unchecked",
            description = "Read a checkpoint that was edited on purpose as a plain HDF5 file, ignoring its checksums.")
    private boolean unchecked;

    /** Opens a checkpoint or a plain HDF5 file. */
    public CheckpointReader open(Location file) {
        Path path = file.local();
        if (path == null) {
            return unchecked ? Cairn.openUnchecked(file.uri()) : Cairn.open(file.uri());
        }
        requireFile(path);
        return unchecked ? Cairn.openUnchecked(path) : Cairn.open(path);
    }

    /** Opens a file with the values that it means, and tells of what in it is not applied. */
    public CheckpointReader openDecoded(Location file, Terminal terminal) {
        CheckpointReader reader = open(file);
        try {
            return reader.decoded(terminal::warn);
        } catch (RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    /** The newest checkpoint of a run's directory, or else the file itself. */
    public static Location fileAt(Location place) {
        if ((place.local() == null && place.name().endsWith(".h5")) || !place.isDirectory()) {
            return place;
        }
        Map.Entry<Long, Location> newest = RunFiles.in(place).checkpoints().lastEntry();
        if (newest == null) {
            throw new CommandFailure(place
                    + " is a directory with no checkpoint. Name a file or a run; 'cairn list' shows the runs in it");
        }
        return newest.getValue();
    }

    /** Whether the user has waived Cairn's checksums. */
    public boolean isUnchecked() {
        return unchecked;
    }

    /** Refuses what is not a regular file. Opening a named pipe would wait for ever. */
    public static void requireFile(Path file) {
        if (Files.notExists(file)) {
            throw new CommandFailure(file + " does not exist. Check the path");
        }
        if (Files.isDirectory(file)) {
            throw new CommandFailure(file + " is a directory. Name a file; 'cairn list' shows its checkpoints");
        }
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new CommandFailure(file + " is not a regular file. Copy its contents to one");
        }
    }

    /** Refuses what is not a directory, which the library would take for an empty one. */
    public static void requireDirectory(Path directory) {
        if (!Files.isDirectory(directory)) {
            throw new CommandFailure(
                    directory + (Files.notExists(directory) ? " does not exist" : " is not a directory")
                            + ". Name the directory of a run");
        }
    }
}
