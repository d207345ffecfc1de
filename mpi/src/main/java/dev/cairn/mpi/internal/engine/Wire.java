package dev.cairn.mpi.internal.engine;

import dev.cairn.mpi.internal.Transport.Arrival;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * MPI's non-blocking messages on a private communicator, as native MPI and MPJ Express both have them. A message is
 * the remaining bytes of a buffer, heap or direct, whose position stays as it is. One thread at a time calls a wire.
 */
interface Wire {
    /** A message in flight. */
    interface Request {
        /** Makes progress. Not to be called again once it has returned true. */
        boolean test();
    }

    /** What moves a message after it has been sent. */
    enum Progress {
        /** The library's own threads. */
        AUTOMATIC,
        /** Calls into the library, from any thread. */
        ANY_THREAD,
        /** Calls into the library, which only one thread may make. */
        ONE_THREAD
    }

    /**
     * What never changes about a wire.
     *
     * @param spansProcess whether every thread of this process belongs to this rank
     */
    record Traits(int rank, int size, Progress progress, boolean spansProcess) {}

    Traits traits();

    /** A synchronous send does not complete before the receiver has asked for the message. */
    Request send(int to, int tag, ByteBuffer bytes, boolean synchronous);

    /** The next message with this tag that nobody has asked for yet. */
    @Nullable
    Arrival probe(int tag);

    /** Asks for a message that a probe has found, into room of just its length. */
    Request receive(int from, int tag, ByteBuffer room);

    /**
     * Completes when no control message is left that would trouble {@link #free}. Meanwhile the caller receives control messages, some of
     * them empty and meaningless, and sends none. Collective.
     */
    Request drain();

    /** Frees the communicator. Collective. */
    void free();
}
