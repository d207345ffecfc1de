package dev.cairn.api;

/** The answer of {@link Session#checkpointDue()}, from the least urgent to the most. */
public enum Due {
    /** Go on computing. */
    NO,
    /** Commit, and go on. */
    CHECKPOINT,
    /** Commit, and end the job. */
    CHECKPOINT_AND_STOP;

    /** Whether to commit now. Local. */
    public boolean checkpoint() {
        return this != NO;
    }

    /** Whether to end the job after that commit. Local. */
    public boolean stop() {
        return this == CHECKPOINT_AND_STOP;
    }
}
