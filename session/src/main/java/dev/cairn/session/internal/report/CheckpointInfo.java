package dev.cairn.session.internal.report;

import dev.cairn.api.Checkpoint;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.catalog.Summary;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.StoredSize;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;

/** A published checkpoint. Two are equal if they are the same file under the same name. */
public record CheckpointInfo(
        Path address,
        long sequence,
        UUID id,
        Instant committedAt,
        int rankCount,
        Map<String, String> tags,
        OptionalLong parent,
        long size,
        int partCount)
        implements Checkpoint {

    public static CheckpointInfo of(Path path, UUID id, Summary summary, StoredSize size) {
        return new CheckpointInfo(
                path,
                summary.sequence(),
                id,
                summary.committedAt(),
                summary.rankCount(),
                Collections.unmodifiableMap(summary.tags()),
                summary.ancestry().parent(),
                size.bytes(),
                size.parts());
    }

    /** Where any checkpoint is, be that a file or an object. */
    public static Path addressOf(Checkpoint checkpoint) {
        return checkpoint instanceof CheckpointInfo info ? info.address : checkpoint.path();
    }

    @Override
    public Path path() {
        if (address instanceof ObjectPath) {
            throw new UnsupportedOperationException(address + " is in a bucket, so it has no Path. Use uri()");
        }
        return address;
    }

    @Override
    public URI uri() {
        return address.toUri();
    }

    public Identity identity() {
        return new Identity(sequence, id);
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
