package dev.cairn.cli.support;

import dev.cairn.api.CheckpointReader;
import dev.cairn.session.Cairn;
import java.nio.file.Files;
import java.nio.file.Path;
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
