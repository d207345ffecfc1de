package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import java.util.List;

/**
 * An object before a load.
 *
 * @param blocks its {@code Block} decompositions, in order of name
 * @param needsPiece it has {@code Rows} or per-piece values, which come from a stored piece
 */
public record Outline(String group, List<Block> blocks, boolean needsPiece) {}
