package dev.cairn.storage.internal.store;

import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;

/** A small trial of what a commit does. No writer takes it for an attempt, and no reader for a checkpoint. */
public interface Probe {
    /** On rank 0. Returns what the other ranks need to find it. */
    Encoder write();

    /** Whether a failure of {@link #write} says that this process may not write there, and not that writing is broken. */
    boolean isReadOnly(StorageException failure);

    /** On rank 0. */
    void publish();

    /** Whether this host sees it, and may write to it. */
    boolean isVisible(Decoder written);

    /** On rank 0. A failure only warns. */
    void discard();
}
