package dev.cairn.session.simulation;

/** The kinds of fault. A delay is none of them, and is not counted. */
enum Fault {
    /** A message arrived after one that was sent later to the same rank. */
    REORDERED_MESSAGE,
    LOST_RANK,
    SUSPENDED_RANK,
    INTERRUPT,
    /** Counted once for all the operations that are refused until there is room again. */
    FULL_DISK,
    SHORT_IO,
    FAILED_IO,
    /** A request to a bucket, or its reply, is lost. Cairn must outlast that. */
    LOST_REQUEST,
    CALLBACK_ERROR,
    POWER_LOSS,
    DAMAGED_FILE
}
