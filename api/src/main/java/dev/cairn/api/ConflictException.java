package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** Another job writes checkpoints to the same directory. */
public final class ConflictException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public ConflictException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public ConflictException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
