package dev.cairn.api.internal;

import dev.cairn.api.LayoutException;
import java.lang.reflect.Array;

/** A rectangular array of arrays, as the sequence of its innermost rows. */
record NestedCells(ElementType type, long[] dimensions, Object[] rows, int rowLength) implements Cells {
    static NestedCells of(ElementType type, Object[] array, String member) {
        int depth = Cells.depthOf(array.getClass());
        long[] dimensions = new long[depth];
        dimensions[0] = array.length;
        Object[] rows = array;
        for (int level = 1; level < depth; level++) {
            int length = commonLength(rows, member);
            dimensions[level] = length;
            if (level < depth - 1) {
                Object[] inner = new Object[Math.multiplyExact(rows.length, length)];
                for (int i = 0; i < rows.length; i++) {
                    System.arraycopy((Object[]) rows[i], 0, inner, i * length, length);
                }
                rows = inner;
            }
        }
        return new NestedCells(type, dimensions, rows, (int) dimensions[depth - 1]);
    }

    private static int commonLength(Object[] rows, String member) {
        int length = 0;
        for (int i = 0; i < rows.length; i++) {
            if (rows[i] == null || (i > 0 && Array.getLength(rows[i]) != length)) {
                throw new LayoutException(
                        member
                                + " has a row that is null or of another length than the others; a nested array must be rectangular, unless it is ragged");
            }
            length = Array.getLength(rows[i]);
        }
        return length;
    }

    @Override
    public long length() {
        return (long) rows.length * rowLength;
    }

    @Override
    public long bits(long index) {
        return ArrayCells.read(type, rows[(int) (index / rowLength)], (int) (index % rowLength));
    }

    @Override
    public void setBits(long index, long bits) {
        ArrayCells.write(type, rows[(int) (index / rowLength)], (int) (index % rowLength), bits);
    }

    @Override
    public void copyTo(long index, Slab slab, int slabIndex, int count) {
        copy(index, slab, slabIndex, count, true);
    }

    @Override
    public void copyFrom(long index, Slab slab, int slabIndex, int count) {
        copy(index, slab, slabIndex, count, false);
    }

    private void copy(long index, Slab slab, int slabIndex, int count, boolean toSlab) {
        if (count == 0) {
            return;
        }
        int row = (int) (index / rowLength);
        int column = (int) (index % rowLength);
        for (int done = 0; done < count; row++, column = 0) {
            int run = Math.min(count - done, rowLength - column);
            if (toSlab) {
                ArrayCells.pack(type, rows[row], column, slab, slabIndex + done, run);
            } else {
                ArrayCells.unpack(type, rows[row], column, slab, slabIndex + done, run);
            }
            done += run;
        }
    }
}
