package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** A checkpoint fails its checksums, is cut short, or is not a checkpoint. */
public final class DamagedCheckpointException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public DamagedCheckpointException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public DamagedCheckpointException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
