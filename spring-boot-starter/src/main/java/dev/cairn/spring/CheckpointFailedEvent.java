package dev.cairn.spring;

import dev.cairn.api.CairnException;
import dev.cairn.api.Progress;

/** A commit or a load of this application has failed. A rollback is not a failure. */
public record CheckpointFailedEvent(String run, Progress.Kind kind, CairnException failure)
        implements CheckpointEvent {}
