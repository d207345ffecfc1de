package dev.cairn.cli.support;

/** Ends a command with one line and {@link Exit#FAILED}. */
public final class CommandFailure extends RuntimeException {
    /** Creates the failure with a message that names the cause and the remedy. */
    public CommandFailure(String message) {
        super(message);
    }

    /** Creates the failure with the one that led to it. */
    public CommandFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
