package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** The state breaks a Bean Validation constraint or {@code @Finite}. Earlier checkpoints are untouched. */
public final class InvalidStateException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public InvalidStateException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public InvalidStateException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
