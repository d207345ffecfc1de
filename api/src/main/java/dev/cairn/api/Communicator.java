package dev.cairn.api;

import java.time.Duration;

/**
 * A group of ranks, with the few messages that a halo exchange needs. These never mix with a session's messages, or
 * with those on an MPI communicator of the application's own.
 *
 * <p>Messages between two ranks with one tag arrive in order. A call that waits throws {@link RankFailureException} if
 * the rank that it waits for has ended, or stays silent for the timeout: one hour, unless set otherwise.
 */
public interface Communicator {
    /** This rank, from 0. Local. */
    int rank();

    /** The number of ranks. Local. */
    int size();

    /** The ranks that give the same {@code colour}, ordered by {@code key} and then by their rank here. Collective. */
    Communicator split(int colour, int key);

    /** The same ranks and messages, with another limit on waiting. Sessions have their own. Local. */
    Communicator withTimeout(Duration timeout);

    /** Copies and sends the values, with a tag of 0 or more. Local: it waits for nobody. */
    void send(int to, int tag, double[] values);

    /** Copies and sends the values, with a tag of 0 or more. Local: it waits for nobody. */
    void send(int to, int tag, long[] values);

    /** Waits for the next doubles that a rank sent with this tag. Not collective. */
    double[] receiveDoubles(int from, int tag);

    /** Waits for the next longs that a rank sent with this tag. Not collective. */
    long[] receiveLongs(int from, int tag);

    /** The value of every rank, in rank order. Collective. */
    double[] allGather(double value);

    /** Waits until every rank has called it. Collective. */
    void barrier();
}
