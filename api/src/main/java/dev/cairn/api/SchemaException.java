package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** The checkpoint is sound, but does not hold what was asked for: a member, a type, a shape or a cell. */
public final class SchemaException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public SchemaException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public SchemaException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
