package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.geometry.ChunkGrid;
import java.nio.ByteBuffer;
import java.util.List;

/** Numbers in a {@link ForeignFile}, which are read tile by tile. */
public interface Tiled {
    /** The array with plain traits, whose chunks are the tiles. */
    ChunkGrid grid();

    /** As {@link CellForm#folded}. */
    int folded();

    /** The name of each axis, from its label or else its dimension scale, or ""; empty if no axis has one. */
    List<String> axes();

    /** The place of a tile, given by its row-major number, in the order that is cheapest to read. */
    long position(long tile);

    /** Fills a buffer of a whole tile's size, little-endian and row-major. Its position and limit stay as they are. */
    void read(long tile, ByteBuffer into);
}
