package dev.cairn.session.internal.report;

import dev.cairn.api.Checkpoint;
import dev.cairn.storage.internal.directory.Listing;
import dev.cairn.storage.internal.format.Identity;
import dev.cairn.storage.internal.format.Summary;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;

/** A published checkpoint. Two are equal if they are the same file under the same name. */
public record CheckpointInfo(
        Path path, Identity identity, Instant committedAt, int rankCount, Map<String, String> tags, OptionalLong parent)
        implements Checkpoint {
    /** The number in the file's name counts; a file that was renamed to something else keeps the one it was given. */
    public static CheckpointInfo of(Path path, UUID id, Summary summary) {
        return new CheckpointInfo(
                path,
                new Identity(Listing.sequenceOf(path).orElse(summary.sequence()), id),
                summary.committedAt(),
                summary.rankCount(),
                Collections.unmodifiableMap(summary.tags()),
                summary.ancestors().stream().mapToLong(Identity::sequence).findFirst());
    }

    @Override
    public long sequence() {
        return identity.sequence();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
