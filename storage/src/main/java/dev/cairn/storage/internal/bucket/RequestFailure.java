package dev.cairn.storage.internal.bucket;

import dev.cairn.api.CairnException;
import java.io.IOException;

/** A request to an object store has failed. The message holds no key and no signature, and there is no cause that could. */
public final class RequestFailure extends IOException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        /** Throttling, an error of the server or a lost connection. The request may have had its effect. */
        PASSING,
        NO_OBJECT,
        NO_UPLOAD,
        CONDITION,
        /** The keys are valid, but do not allow it. */
        DENIED,
        /** Any other answer that would be the same next time. */
        REFUSED
    }

    private final Kind kind;

    public RequestFailure(Kind kind, String reason) {
        super(reason);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether an error of Cairn's comes from a failure of this kind. */
    static boolean caused(CairnException error, Kind kind) {
        return error.getCause() instanceof RequestFailure failure && failure.kind == kind;
    }
}
