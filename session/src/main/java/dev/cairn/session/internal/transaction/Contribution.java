package dev.cairn.session.internal.transaction;

import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import dev.cairn.session.internal.plan.PieceShape;
import java.util.function.Supplier;

/**
 * One piece of one array, for a commit.
 *
 * @param decomposition the name of the region in its object; empty for a write
 * @param rowsKey pieces with the same key have their {@link Rows} appended to each other
 * @param dimensions those of the array in memory
 * @param lazy whether {@code cells} calls the application, and gives an array that lasts only until the next such call
 */
public record Contribution(
        String path,
        ArrayTraits traits,
        String decomposition,
        String rowsKey,
        Region region,
        long[] dimensions,
        boolean lazy,
        Supplier<Cells> cells) {
    public PieceShape shape() {
        return new PieceShape(path, traits, decomposition, region, dimensions);
    }

    /** The same piece, with its cells taken from a copy. */
    public Contribution from(Cells copy) {
        return new Contribution(path, traits, decomposition, rowsKey, region, dimensions, false, () -> copy);
    }

    Contribution on(Region placed) {
        return new Contribution(path, traits, decomposition, rowsKey, placed, dimensions, lazy, cells);
    }
}
