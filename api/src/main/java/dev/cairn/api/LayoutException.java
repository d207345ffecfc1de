package dev.cairn.api;

import org.jspecify.annotations.Nullable;

/** The pieces do not fit together: an overlap, a gap, a wrong array length, or ranks that disagree. */
public final class LayoutException extends CairnException {
    /** Creates the exception with a message that names the cause and the remedy. */
    public LayoutException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public LayoutException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
