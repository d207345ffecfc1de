package dev.cairn.spring;

import dev.cairn.api.Checkpoint;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Another process has published a checkpoint, and its file is complete. Listeners run on the watcher's thread, so the
 * next event waits for them. The writer's retention may delete the file at any time.
 *
 * @param run the subdirectory that holds the checkpoint; empty for the watched directory itself
 * @param directory the watched directory, as an absolute path; null for a folder in a bucket
 */
public record CheckpointAppearedEvent(String run, @Nullable Path directory, Checkpoint checkpoint)
        implements CheckpointEvent {
    /**
     * The watched directory. Local.
     *
     * @throws UnsupportedOperationException if it is a folder in a bucket
     */
    @Override
    public Path directory() {
        if (directory == null) {
            throw new UnsupportedOperationException(location() + " is in a bucket, so it has no Path. Use location()");
        }
        return directory;
    }

    /** The watched directory, or folder in a bucket, with a slash at its end. Local. */
    public URI location() {
        return checkpoint.uri().resolve(run.isEmpty() ? "." : "..");
    }
}
