package dev.cairn.cli.directory;

import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Exit;
import dev.cairn.cli.support.Inputs;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.RunFiles;
import dev.cairn.cli.support.Terminal;
import dev.cairn.cli.support.Text;
import dev.cairn.session.Cairn;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code cairn join}. */
@Command(
        name = "join",
        header = "Copies a checkpoint and its parts into one file.",
        description =
                "The copy is the same checkpoint, and needs no other file. All that is copied is checked. OUT appears whole or not at all, and must not exist.",
        footerHeading = "%nExamples:%n",
        footer = "  cairn join out/checkpoint-000042.h5 /archive/checkpoint-000042.h5")
public final class JoinCommand implements Callable<Integer> {
    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(index = "0", paramLabel = "FILE", description = "A checkpoint.")
    private Location file = Location.UNSET;

    @Parameters(
            index = "1",
            paramLabel = "OUT",
            description = "The new file, or a directory in which it gets the same name.")
    private String destination = "";

    @Override
    public Integer call() {
        try (CheckpointReader reader = new Inputs().open(file)) {
            if (!reader.isCheckpoint()) {
                throw new CommandFailure(file + " is a plain HDF5 file. Name a checkpoint");
            }
        }
        Location out = Location.parse(destination);
        // In a bucket, an empty folder is known only by the slash.
        Location joined = out.isDirectory() || (out.local() == null && destination.endsWith("/"))
                ? out.resolve(file.name())
                : out;
        if (joined.local() != null && !joined.parent().isDirectory()) {
            throw new CommandFailure("Cannot write " + joined + ", as its directory does not exist. Create that first");
        }
        Cairn.join(file.uri(), joined.uri());
        terminal.line(joined + ": " + Text.bytes(RunFiles.sizeOf(joined)));
        return Exit.FINE;
    }
}
