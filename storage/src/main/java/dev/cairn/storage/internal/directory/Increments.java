package dev.cairn.storage.internal.directory;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.store.CheckpointWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one rank remembers of its session's last two checkpoints. They share no file, so a commit that builds on the older
 * shares none with its parent.
 */
final class Increments {
    /** After so many commits in a row in which all of a rank's chunks had changed, it expects the same of the next. */
    private static final int RESTLESS_COMMITS = 2;

    /** {@code parts} are those of this rank's group, and only its leader knows them. */
    record Known(Identity checkpoint, List<StoredArray> arrays, ChunkDigests chunks, List<UsedPart> parts) {}

    private final PartFolders folders;
    private final boolean hasFallback;
    private @Nullable Known older;
    private @Nullable Known newer;
    private int wholeChanges;

    Increments(PartFolders folders, boolean hasFallback) {
        this.folders = folders;
        this.hasFallback = hasFallback;
    }

    /** Collective. */
    Increment begin(
            Identity attempt, List<StoredArray> arrays, WriterGroups writers, CheckpointWriter.Context context) {
        Decoder choice = context.ranks()
                .broadcast(() -> new Encoder()
                        .flag(newer != null && newer.checkpoint.equals(context.parent()))
                        .flag(hasFallback));
        if (!choice.flag()) {
            // The session has gone back, or does not know what became of a commit. That parent may share files with
            // either.
            older = null;
            newer = null;
        }
        Known base = choice.flag() ? older : newer;
        return new Increment(folders, attempt, arrays, writers, base, wholeChanges >= RESTLESS_COMMITS ? newer : null);
    }

    void remember(Increment published) {
        older = newer;
        newer = published.known();
        wholeChanges = published.hasChangedWholly() ? Math.min(RESTLESS_COMMITS, wholeChanges + 1) : 0;
    }
}
