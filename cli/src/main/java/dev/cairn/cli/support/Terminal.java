package dev.cairn.cli.support;

import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A mixin through which a subcommand prints, so that nothing from a file reaches the terminal unescaped. */
@Command
public final class Terminal {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command = CommandSpec.create();

    /** Prints one line of the result. */
    public void line(String text) {
        out().println(Text.safe(text));
    }

    /** Prints the result as {@link Json}. */
    public void json(Object value) {
        Json.write(out(), value);
        out().println();
    }

    /** Prints one line on standard error. */
    public void warn(String text) {
        out().flush();
        command.commandLine().getErr().println("cairn: " + Text.safe(text));
    }

    /** Starts a progress bar. Close it before printing anything else. */
    public Bar progress(String task) {
        out().flush();
        return new Bar(task, command.commandLine().getErr());
    }

    /** The exception to throw for a wrong command line. */
    public ParameterException misuse(String message) {
        return new ParameterException(command.commandLine(), message);
    }

    private PrintWriter out() {
        return command.commandLine().getOut();
    }
}
