package dev.cairn.mapper.internal;

import dev.cairn.api.internal.PieceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Where an object stands among the stored pieces.
 *
 * @param piece the stored piece that is its own, if any
 * @param holder its place among the {@code holders} objects that load the group, which gives its share of the rows
 */
public record Match(@Nullable PieceRecord piece, long holder, long holders) {}
