package dev.cairn.storage.internal.store;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import java.util.UUID;

/** A small trial of what a commit does. No writer takes it for an attempt, and no reader for a checkpoint. */
public interface Probe {
    /** On rank 0: writes and publishes it. Returns what the other ranks need to find it. */
    Encoder publish(UUID id);

    /** After {@link #publish} has failed: whether writing, at least, has worked. */
    boolean wasWritten();

    /** After {@link #publish} has failed: whether this process may not write there, as against writing being broken. */
    boolean isReadOnly();

    /** Whether this host sees it, and may write to it. */
    boolean isVisible(Decoder published);

    /** On rank 0: whether somebody has removed it. */
    boolean isGone();

    /** On rank 0. A failure only warns. */
    void discard();
}
