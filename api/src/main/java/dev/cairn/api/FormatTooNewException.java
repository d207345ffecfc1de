package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** A later release of Cairn wrote the checkpoint. It is not damaged, so a load does not fall back. */
public final class FormatTooNewException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public FormatTooNewException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public FormatTooNewException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
