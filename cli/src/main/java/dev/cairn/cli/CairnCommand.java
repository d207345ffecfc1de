package dev.cairn.cli;

import dev.cairn.api.CairnException;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.cli.diff.DiffCommand;
import dev.cairn.cli.directory.JoinCommand;
import dev.cairn.cli.directory.ListCommand;
import dev.cairn.cli.directory.PruneCommand;
import dev.cairn.cli.directory.VerifyCommand;
import dev.cairn.cli.plot.PlotCommand;
import dev.cairn.cli.series.SeriesCommand;
import dev.cairn.cli.show.ShowCommand;
import dev.cairn.cli.support.CommandFailure;
import dev.cairn.cli.support.Exit;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, which turns every failure into one line and an exit code. */
@Command(
        name = "cairn",
        description = "Looks into Cairn checkpoints and plain HDF5 files.",
        mixinStandardHelpOptions = true,
        versionProvider = CairnCommand.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:fine", "1:damage or a difference was found", "2:bad usage", "3:it could not be done"},
        footer = "%nFor options and examples: cairn COMMAND --help",
        subcommands = {
            // In the order of the help.
            ListCommand.class,
            ShowCommand.class,
            VerifyCommand.class,
            DiffCommand.class,
            PruneCommand.class,
            JoinCommand.class,
            PlotCommand.class,
            SeriesCommand.class,
            CommandLine.HelpCommand.class,
        })
public final class CairnCommand {
    private CairnCommand() {}

    /** Runs the command, and ends the JVM with its exit code. */
    public static void main(String[] args) {
        System.setProperty("java.awt.headless", "true");
        System.exit(run(new FileOutputStream(FileDescriptor.out), System.err, args));
    }

    /** Runs the command on these streams, in UTF-8, and returns its exit code. */
    public static int run(OutputStream output, OutputStream errors, String... args) {
        PrintWriter out = new PrintWriter(new LoudOutput(output), false, StandardCharsets.UTF_8);
        PrintWriter err = new PrintWriter(errors, true, StandardCharsets.UTF_8);
        try {
            CommandLine command = new CommandLine(new CairnCommand())
                    .registerConverter(Path.class, Location::localPath)
                    .registerConverter(Location.class, Location::parse)
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true);
            if (args.length == 0) {
                command.usage(err);
                return Exit.USAGE;
            }
            // CommandLine.execute would print stack traces.
            try {
                return new CommandLine.RunLast().execute(command.parseArgs(args));
            } finally {
                out.flush();
            }
        } catch (ParameterException e) {
            if (e.getCause() instanceof CommandFailure refusal) {
                // Its own message would repeat the argument, which may hold a key.
                err.println("cairn: " + refusal.getMessage());
                return Exit.USAGE;
            }
            err.println("cairn: " + Text.safe(misuse(e)));
            return Exit.USAGE;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            Throwable failure = e instanceof CommandLine.ExecutionException && e.getCause() != null ? e.getCause() : e;
            err.println("cairn: " + Text.safe(describe(failure)));
            return failure instanceof DamagedCheckpointException ? Exit.FOUND : Exit.FAILED;
        }
    }

    private static String misuse(ParameterException e) {
        String guess = e instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? "Did you mean " + unmatched.getSuggestions().get(0) + "? "
                : "";
        return e.getMessage() + ". " + guess + "See '"
                + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
    }

    private static String describe(Throwable failure) {
        if (failure instanceof CairnException || failure instanceof CommandFailure) {
            return Text.message(failure);
        }
        if (failure instanceof OutOfMemoryError) {
            return "Out of memory (" + failure.getMessage() + "). Give Java more, as in java -Xmx4g -jar cairn.jar";
        }
        return String.valueOf(failure instanceof UncheckedIOException ? failure.getCause() : failure);
    }

    /** The version in the jar's manifest. */
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = CairnCommand.class.getPackage().getImplementationVersion();
            return new String[] {"cairn " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
