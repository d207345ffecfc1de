package dev.cairn.cli.show;

import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.Exit;
import dev.cairn.cli.support.Inputs;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.Terminal;
import dev.cairn.cli.support.Tree;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cairn show}. */
@Command(
        name = "show",
        header = "Describes the arrays, groups and attributes of a file.",
        description = "Gives each array's type, shape, axes, chunks and compression, and the ranks that wrote it.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  cairn show out",
            "  cairn show out/checkpoint-000042.h5 heat/temperature --owners",
            "  cairn show initial.h5 --json | jq -r '.arrays[].path'"
        })
public final class ShowCommand implements Callable<Integer> {
    private static final int LIMIT = 50;

    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "A checkpoint, a plain HDF5 file, or a run for its newest checkpoint.")
    private Location file = Location.UNSET;

    @Parameters(index = "1", arity = "0..1", paramLabel = "PATH", description = "Only this array or group.")
    private String path = "/";

    @Option(names = "--owners", description = "Also list the rank and the cells of every piece.")
    private boolean owners;

    @Option(names = "--all", description = "List everything, not only the first " + LIMIT + " of a kind.")
    private boolean all;

    @Option(names = "--json", description = "Print JSON, with nothing cut short.")
    private boolean json;

    @Mixin
    private final Inputs inputs = new Inputs();

    @Override
    public Integer call() {
        file = Inputs.fileAt(file);
        try (CheckpointReader reader = inputs.open(file)) {
            Overview overview = new Overview(file, reader, Tree.normalise(path));
            if (json) {
                terminal.json(overview.toJson(owners));
            } else {
                overview.print(terminal, all ? Integer.MAX_VALUE : LIMIT, owners);
            }
        }
        return Exit.FINE;
    }
}
