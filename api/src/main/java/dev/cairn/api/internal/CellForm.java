package dev.cairn.api.internal;

import java.util.List;

/**
 * What a cell of an array is, beyond one number or a line of components.
 *
 * @param tensor the lengths of the component axes, if there are several
 * @param folded the length of a last axis that HDF5 takes for one element: the bytes of a text, or the two parts of a complex
 *     number; 0 for none
 * @param isColumn the array is a column of a table
 */
public record CellForm(List<Integer> tensor, int folded, boolean isColumn) {
    public static final CellForm PLAIN = new CellForm(List.of(), 0, false);

    /** The chunks of all columns of a long table have so many rows, so that the objects of one fit in the cache. */
    public static final int COLUMN_CHUNK_ROWS = 8192;

    public void encode(Encoder out) {
        out.list(tensor, (to, length) -> to.number(length)).number(folded).flag(isColumn);
    }

    public static CellForm decode(Decoder in) {
        return new CellForm(in.list(Decoder::integer), in.integer(), in.flag());
    }
}
