package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CommitReport;

/** This application has committed a checkpoint, which is now durable. */
public record CheckpointCommittedEvent(String run, CommitReport report) implements CheckpointEvent {
    /** The new checkpoint. */
    public Checkpoint checkpoint() {
        return report.checkpoint();
    }
}
