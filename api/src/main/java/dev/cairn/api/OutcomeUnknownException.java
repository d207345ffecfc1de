package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** The commit may or may not have published a durable checkpoint. A restart finds the old state or the new, whole. */
public final class OutcomeUnknownException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public OutcomeUnknownException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public OutcomeUnknownException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
