package dev.cairn.session.internal.report;

import dev.cairn.api.Checkpoint;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.catalog.Summary;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;

/** A published checkpoint. Two are equal if they are the same file under the same name. */
public record CheckpointInfo(
        Path path,
        Identity identity,
        Instant committedAt,
        int rankCount,
        Map<String, String> tags,
        OptionalLong parent,
        long size)
        implements Checkpoint {

    public static CheckpointInfo of(Path path, UUID id, Summary summary, long size) {
        return new CheckpointInfo(
                path,
                new Identity(summary.sequence(), id),
                summary.committedAt(),
                summary.rankCount(),
                Collections.unmodifiableMap(summary.tags()),
                summary.ancestors().stream().mapToLong(Identity::sequence).findFirst(),
                size);
    }

    @Override
    public long sequence() {
        return identity.sequence();
    }

    @Override
    public UUID id() {
        return identity.id();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
