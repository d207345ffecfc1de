package dev.cairn.session.internal.agreement;

import dev.cairn.mpi.internal.Channel;

/** The topics of a session's control messages. */
public final class Topics {
    /** The owner of a chunk asks for fragments. */
    public static final int REQUEST = 0;

    /** A rank asks rank 0, as for room in the file. */
    public static final int QUESTION = 10;

    public static final int ANSWER = QUESTION + 1;

    static final int ARRIVED = 1;
    static final int ADMITTED = 2;
    static final int ALARM = 3;
    static final int VOTE = 4;
    static final int VERDICT = 5;
    static final int OBJECTED = 6;
    static final int REFUSED = 7;
    static final int FAILED = 8;
    static final int BACK = 9;
    static final int CLOSED = Channel.FIRST_LASTING_TOPIC;

    private Topics() {}
}
