package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;

/**
 * What one of this rank's pieces has of one chunk.
 *
 * @param piece the piece's place in the list that was planned
 * @param memory where the cells are in the piece's array
 */
public record Fragment(ChunkKey key, Selection selection, int piece, Strided memory) {}
