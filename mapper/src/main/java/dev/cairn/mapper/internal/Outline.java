package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import java.util.List;

/**
 * An object before a load.
 *
 * @param path that of its group, or of its binding
 * @param blocks its {@code Block} decompositions, in order of name
 * @param needsPiece it has what only a stored piece can tell: {@code Rows}, per-piece values, or whether a sparse array
 *     was null in it
 */
public record Outline(String group, String path, List<Block> blocks, boolean needsPiece, boolean hasRoutes) {}
