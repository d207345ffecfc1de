package dev.cairn.api;

import java.util.UUID;

/**
 * Hears of commits, on every rank, on the committing thread: for {@link Session#commitAsync()}, a background one. Listeners run in the order of Jakarta's
 * {@code @Priority}, lowest first, and those without one last. What a listener throws is only a warning.
 */
@FunctionalInterface
public interface CommitListener {
    /** Runs once the checkpoint is durable, before {@link Session#commit()} returns. */
    void committed(int rank, CommitReport report);

    /** Runs before {@link Session#commit()} throws. */
    default void commitFailed(int rank, CairnException failure) {}

    /** A listener that also hears of a checkpoint before it appears. */
    interface Early extends CommitListener {
        /** Runs on rank 0 alone, before any reader can see the checkpoint with this {@link Checkpoint#id()}. The commit may yet fail. */
        void publishing(UUID id);
    }
}
