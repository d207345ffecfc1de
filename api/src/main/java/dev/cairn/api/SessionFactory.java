package dev.cairn.api;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The long-lived entry point for one directory of checkpoints. Thread-safe: ranks that are threads may share it. */
public interface SessionFactory {
    /** Opens a session for a program of one rank. On one of several ranks that is {@link Slip#SOLO_SESSION}. Local. */
    Session openSession();

    /** Opens a session on these ranks. Collective. */
    Session openSession(Communicator ranks);

    /** The checkpoints, oldest first. A file whose header cannot be understood is left out, with a warning. Local. */
    List<Checkpoint> checkpoints();

    /** The last of {@link #checkpoints()}, found without opening older files. Its cells are not verified. Local. */
    default Optional<Checkpoint> latest() {
        return checkpoints().stream().reduce((older, newer) -> newer);
    }

    /**
     * The same settings, in the subdirectory {@code name}. Local.
     *
     * @throws MappingException if the name is not one plain file name
     */
    SessionFactory forRun(String name);

    /** Keeps retention from deleting a checkpoint of this directory, in this run and in later ones. Local. */
    void pin(Checkpoint checkpoint);

    /** Hands a pinned checkpoint back to retention. Local. */
    void unpin(Checkpoint checkpoint);

    /** Whether a checkpoint is in this directory, and pinned: by {@link #pin}, by hand or after a {@link Slip}. Local. */
    default boolean isPinned(Checkpoint checkpoint) {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement isPinned()");
    }

    /**
     * Applies this factory's retention as if the newest checkpoint had just been committed. Before it deletes anything it
     * verifies those that {@code keepLast} keeps; a damaged ancestor among them stays, with a warning, and does not count.
     * It may run beside a job that commits. Local.
     *
     * @return the files that it deleted, oldest first
     * @throws DamagedCheckpointException if the newest checkpoint is damaged; nothing was deleted
     * @throws FormatTooNewException if a later release wrote the newest checkpoint; nothing was deleted
     */
    default List<Path> prune() {
        throw new UnsupportedOperationException(
                getClass().getName() + " cannot prune; use a factory from Cairn.builder()");
    }

    /** The dry run of {@link #prune()}: it makes the same checks, changes nothing, and returns what would go. Local. */
    default List<Path> prunable() {
        throw new UnsupportedOperationException(
                getClass().getName() + " cannot prune; use a factory from Cairn.builder()");
    }

    /** As {@link #prune()}, which gives paths and so refuses a bucket. Local. */
    default List<URI> pruneUris() {
        return prune().stream().map(Path::toUri).toList();
    }

    /** As {@link #prunable()}, which gives paths and so refuses a bucket. Local. */
    default List<URI> prunableUris() {
        return prunable().stream().map(Path::toUri).toList();
    }
}
