package dev.cairn.mpi.internal;

import java.nio.ByteBuffer;

/**
 * Names one channel among all that an endpoint ever has. Both numbers are counted, so no two channels share them.
 *
 * @param group the number that the ranks of a communicator agreed on when they made it
 * @param channel counts the channels of that communicator, alike on all its ranks
 */
record Context(long group, long channel) {
    static final int BYTES = 2 * Long.BYTES;

    static Context readFrom(ByteBuffer in) {
        return new Context(in.getLong(), in.getLong());
    }

    ByteBuffer writeTo(ByteBuffer out) {
        return out.putLong(group).putLong(channel);
    }
}
