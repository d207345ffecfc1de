package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** The state is past one of the {@link Limits}. */
public final class LimitException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public LimitException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public LimitException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
