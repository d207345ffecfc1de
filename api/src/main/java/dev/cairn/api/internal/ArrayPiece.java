package dev.cairn.api.internal;

import dev.cairn.api.Region;
import java.util.function.Supplier;

/**
 * One piece's part of an array, in place in the user's memory: the source of a commit, or the target of a load.
 *
 * @param path the dataset, such as {@code /heat/temperature}
 * @param decomposition the name of the region among those of the piece; empty for a replicated array
 * @param region for a replicated array, a block that covers its dimensions without the component axis
 */
public record ArrayPiece(String path, ArrayTraits traits, String decomposition, Region region, Cells cells)
        implements Supplier<Cells> {
    @Override
    public Cells get() {
        return cells;
    }
}
