package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** A class, a name or a value cannot be stored as it is declared. The program needs a change. */
public final class MappingException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public MappingException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public MappingException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
