package dev.cairn.session.simulation;

import dev.cairn.api.Checkpoint;

/** One commit of a program, and what its ranks have said of it. */
final class Attempt {
    /** Rises through all jobs in a directory, and is in every cell. */
    final int number;

    final Layout layout;

    boolean acknowledged;

    /** What a rank threw to say that there is no such checkpoint. */
    Throwable definiteFailure;

    /** Known once it was acknowledged or found on the disk. */
    Checkpoint checkpoint;

    boolean damaged;
    boolean pinned;

    Attempt(int number, Layout layout) {
        this.number = number;
        this.layout = layout;
    }

    @Override
    public String toString() {
        return "commit " + number + (checkpoint == null ? "" : " (" + checkpoint + ")");
    }
}
