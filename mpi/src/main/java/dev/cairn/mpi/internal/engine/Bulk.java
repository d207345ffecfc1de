package dev.cairn.mpi.internal.engine;

import dev.cairn.api.RankFailureException;
import dev.cairn.mpi.internal.Transport.Arrival;
import java.nio.ByteBuffer;

/** The guard that keeps a bulk message inside its buffer. */
final class Bulk {
    private Bulk() {}

    /** A view of exactly the bytes that the message will fill. */
    static ByteBuffer room(ByteBuffer buffer, Arrival message) {
        if (message.length() > buffer.capacity()) {
            throw new RankFailureException(
                    "Rank %d sent %d bytes to a buffer of %d. Run one version of Cairn on all ranks."
                            .formatted(message.from(), message.length(), buffer.capacity()));
        }
        return buffer.duplicate().clear().limit(message.length());
    }
}
