package dev.cairn.storage.internal.directory;

import dev.cairn.api.Parts;
import org.jspecify.annotations.Nullable;

/**
 * How a directory's new checkpoints are written.
 *
 * @param alignment each block of so many bytes of a file has one writer
 * @param parts null for one file
 * @param hasFallback whether retention keeps the parent of a checkpoint, with which that may then share no file
 */
public record Form(long alignment, @Nullable Parts parts, boolean incremental, boolean hasFallback) {
    /** For a store that only reads. */
    public static final Form ANY = new Form(Long.BYTES, null, false, true);
}
