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

    /** The server is there, so it is worth waiting for. */
    final boolean isAnswer;

    public RequestFailure(Kind kind, String reason) {
        this(kind, reason, kind != Kind.PASSING);
    }

    public RequestFailure(Kind kind, String reason, boolean isAnswer) {
        super(reason);
        this.kind = kind;
        this.isAnswer = isAnswer;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether an error of Cairn's comes from a failure of this kind. */
    static boolean caused(CairnException error, Kind kind) {
        return error.getCause() instanceof RequestFailure failure && failure.kind == kind;
    }
}
