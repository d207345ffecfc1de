package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** A lifecycle method, a constructor or a lazy supplier of the application threw. */
public final class CallbackException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public CallbackException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public CallbackException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
