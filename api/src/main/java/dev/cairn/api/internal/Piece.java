package dev.cairn.api.internal;

import java.util.List;
import java.util.Map;

/** One object as a commit sees it. A null attribute is a {@link Value.Null}; a null array is not among the arrays. */
public record Piece(PieceRecord record, Map<String, Value> attributes, List<ArrayPiece> arrays) {}
