package dev.cairn.api;

import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;

/** A published checkpoint: one HDF5 file that never changes, perhaps with a folder of {@link Parts} beside it. All calls are local. */
public interface Checkpoint {
    /** The number in the file's name, from 1. */
    long sequence();

    /**
     * The file.
     *
     * @throws UnsupportedOperationException if it lies in a bucket
     */
    Path path();

    /** The file or the object, such as {@code s3://bucket/run/checkpoint-000042.h5}. */
    default URI uri() {
        return path().toUri();
    }

    /** When it was committed, by the clock of rank 0. */
    Instant committedAt();

    /** The number of ranks that wrote it. */
    int rankCount();

    /** The tags of its transaction, from all ranks. */
    Map<String, String> tags();

    /** The sequence of the checkpoint that its session had last committed or loaded, if any. */
    OptionalLong parent();

    /** The number of files that hold its arrays beside the top file; 0 if it is one file. */
    default int partCount() {
        return 0;
    }

    /** Its size in bytes, with all its parts, also those that it shares with other checkpoints. */
    default long size() {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement size()");
    }

    /** What tells it from every other checkpoint. A copy has the same. */
    default UUID id() {
        throw new UnsupportedOperationException(getClass().getName() + " does not implement id()");
    }
}
