package dev.cairn.mpi.internal;

import dev.cairn.api.RankFailureException;
import dev.cairn.api.internal.Environment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * All that an engine provides: messages between the ranks of its own private communicator. No call but {@link #idle}
 * waits for another rank, so that every wait above it can have a deadline. A rank may send to itself. A failure of the
 * engine is a {@link RankFailureException}.
 *
 * <p>One thread at a time calls a transport; only {@link #idle} and {@link #abandon} may run beside other calls.
 */
public interface Transport {
    /** The largest bulk message: a chunk and a little more. */
    int MAX_BULK_BYTES = (4 << 20) + (64 << 10);

    /** Bulk tags run from 1 to this, which every MPI allows. */
    int MAX_TAG = 32_767;

    int CORES = Runtime.getRuntime().availableProcessors();

    record ControlMessage(int from, byte[] bytes) {}

    record Arrival(int from, int length) {
        /** A view of exactly the bytes of a buffer that the message will fill. */
        public ByteBuffer roomIn(ByteBuffer buffer) {
            if (length > buffer.capacity()) {
                throw new RankFailureException("Rank " + from + " sent " + length + " bytes to a buffer of "
                        + buffer.capacity() + ". Run one version of Cairn on all ranks.");
            }
            return buffer.duplicate().clear().limit(length);
        }
    }

    /** A bulk message on its way out. */
    interface BulkSend {
        /** Makes progress, and tells whether the receiver has taken the message, so that the buffer is free again. */
        boolean isDone();
    }

    int rank();

    int size();

    /**
     * Sends a control message of any length. Control messages from one rank to another arrive in order. Nobody modifies the array
     * afterwards. A short control message is delivered even if this rank makes no further call.
     */
    void post(int to, byte[] message);

    /** Makes progress on control messages in both directions, and returns the next one that has arrived whole, if any. */
    @Nullable
    ControlMessage collect();

    /** Makes progress, and tells whether every posted control message will arrive with no further call by this rank. */
    boolean isFlushed();

    /**
     * Starts sending the remaining bytes of a direct buffer. It is not done until the receiver has asked for it, which
     * bounds the memory on both sides. The transport keeps the buffer alive until then.
     */
    BulkSend sendBulk(int to, int tag, ByteBuffer direct);

    /**
     * Receives the next bulk message with this tag, from any rank, into the start of a direct buffer that is large
     * enough. Returns null until one has arrived whole; the caller passes the same buffer until then, and the
     * transport keeps it alive. The buffer's position and limit are not used.
     */
    @Nullable
    Arrival receiveBulk(int tag, ByteBuffer direct);

    /** Whether {@link #receiveBulk} has begun to fill a buffer, and has yet to return that message. Never fails. */
    default boolean isReceiving(int tag) {
        return false;
    }

    /** Sleeps for at most this long; less if the engine can tell that a message has come or a transfer is done. */
    void idle(long nanos);

    /** Makes every wait of this rank fail, now and later. Any thread may call this, at any time. Local. */
    void abandon();

    /** Whether any thread may make these calls, while the application makes its own. */
    default boolean allowsThreads() {
        return true;
    }

    default Environment environment() {
        return Environment.REAL;
    }

    /** Whether a short wait should poll without sleeping, which pays only while the ranks have cores. */
    default boolean spins() {
        return size() <= 4 * CORES;
    }

    /** Whether {@link #idle} ends early, so that a long sleep costs no time. */
    default boolean wakesEarly() {
        return false;
    }
}
