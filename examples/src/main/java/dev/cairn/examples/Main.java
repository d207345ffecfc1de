package dev.cairn.examples;

import dev.cairn.mpi.Launcher;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** What {@code examples/run} starts: checks the command line once, and then starts the ranks. */
public final class Main {
    private Main() {}

    /** Exits with 2 if the ranks cannot be started, and with another code than 0 if one fails. */
    public static void main(String[] args) throws InterruptedException {
        Options options;
        try {
            options = Options.parse(args);
        } catch (ParameterException e) {
            System.err.println(e.getMessage() + ". See examples/run --help.");
            System.exit(2);
            return;
        }
        if (options.help) {
            CommandLine.usage(new Options(), System.out);
        } else if (options.engine.equals("threads")) {
            RankMain.main(args);
        } else {
            Stream<String> launch = Stream.of(
                    "--engine", options.engine, "--ranks", String.valueOf(options.ranks), RankMain.class.getName());
            Launcher.main(Stream.concat(launch, Stream.of(args)).toArray(String[]::new));
        }
    }
}
