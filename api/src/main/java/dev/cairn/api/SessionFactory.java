package dev.cairn.api;

import java.util.List;

/** The long-lived entry point for one directory of checkpoints. Thread-safe: ranks that are threads may share it. */
public interface SessionFactory {
    /** Opens a session for one rank. Local. */
    Session openSession();

    /** Opens a session on these ranks. Collective. */
    Session openSession(Communicator ranks);

    /** The checkpoints, oldest first. A file whose header cannot be understood is left out, with a warning. Local. */
    List<Checkpoint> checkpoints();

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
}
