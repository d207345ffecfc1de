package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import java.nio.file.Path;

/**
 * Another process has published a checkpoint, and its file is complete. Listeners run on the watcher's thread, so the
 * next event waits for them. The writer's retention may delete the file at any time.
 *
 * @param run the subdirectory that holds the checkpoint; empty for the watched directory itself
 * @param directory the watched directory, as an absolute path
 */
public record CheckpointAppearedEvent(String run, Path directory, Checkpoint checkpoint) implements CheckpointEvent {}
