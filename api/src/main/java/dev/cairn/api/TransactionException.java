package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** Calls came in the wrong order: on this rank, or because another rolled back, closed or made another call. */
public final class TransactionException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public TransactionException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public TransactionException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
