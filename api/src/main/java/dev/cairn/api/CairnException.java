package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** The base of Cairn's failures. A failure inside a collective call is thrown on every rank, with the same message. */
public class CairnException extends RuntimeException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public CairnException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public CairnException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
