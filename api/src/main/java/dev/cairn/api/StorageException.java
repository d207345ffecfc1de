package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** The file system refused an operation. The call can be tried again once the cause is mended. */
public final class StorageException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public StorageException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public StorageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
