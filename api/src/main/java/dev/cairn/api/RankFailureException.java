package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** A rank did not answer in time or has ended, or messaging failed. The session is broken for good. */
public final class RankFailureException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public RankFailureException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public RankFailureException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
