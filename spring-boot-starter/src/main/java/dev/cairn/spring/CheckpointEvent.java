package dev.cairn.spring;

/**
 * An application event about a checkpoint. Events of a commit or a load are published once, on the thread of rank 0,
 * which for an asynchronous commit is a background one. What a listener throws is only a warning.
 */
public sealed interface CheckpointEvent
        permits CheckpointCommittedEvent, CheckpointFailedEvent, CheckpointRestoredEvent, CheckpointAppearedEvent {
    /** The name of the run, which is its subdirectory; empty for the default run. */
    String run();
}
