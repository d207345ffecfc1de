package dev.cairn.mapper.internal;

import dev.cairn.api.internal.PieceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Where an object stands among the stored pieces.
 *
 * @param piece the stored piece that is its own, if any
 * @param holder its place among the {@code holders} objects that load the group, which gives its share of the rows
 * @param moved the group has routes, and is now on other ranks or other blocks
 * @param isRepeat an earlier object has the same piece
 * @param seed differs from object to object, and follows from what the checkpoint holds
 */
public record Match(
        @Nullable PieceRecord piece, long holder, long holders, boolean moved, boolean isRepeat, long seed) {
    public Match(@Nullable PieceRecord piece, long holder, long holders) {
        this(piece, holder, holders, false, false, 0);
    }
}
