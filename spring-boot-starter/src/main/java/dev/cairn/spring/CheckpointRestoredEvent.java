package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.LoadReport;

/** This application has loaded from a checkpoint, and the objects are filled. */
public record CheckpointRestoredEvent(String run, LoadReport report) implements CheckpointEvent {
    /** The checkpoint that was read. */
    public Checkpoint checkpoint() {
        return report.checkpoint();
    }
}
