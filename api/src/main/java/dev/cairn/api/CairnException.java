package dev.cairn.api;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The base of Cairn's failures. A failure inside a collective call is thrown on every rank, with the same message. */
public class CairnException extends RuntimeException {
    /** Null if no rank is known. */
    private @Nullable Integer rank;

    /** Creates the exception with a message that names the cause and the remedy. */
    public CairnException(String message) {
        super(message);
    }

    /** Creates the exception with the failure that led to it. */
    public CairnException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /**
     * The rank that failed or was lost, by its number in the session; of several, the one that the message names first.
     * Empty if a local call failed, or if the ranks made different calls.
     */
    public OptionalInt rank() {
        if (rank != null) {
            return OptionalInt.of(rank);
        }
        return getCause() instanceof CairnException cause ? cause.rank() : OptionalInt.empty();
    }

    /** Sets the {@link #rank()}, unless the number is negative, and returns this exception. Cairn calls it before it throws. */
    public CairnException initRank(int rank) {
        this.rank = rank < 0 ? null : rank;
        return this;
    }
}
