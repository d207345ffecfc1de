package dev.cairn.api.internal.geometry;

import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Slab;

/** Copies a selection between an array and a slab, in the longest runs that both sides allow. */
public final class CellCopy {
    private static final int LISTED_STEP = 256;
    private static final int[] IN_ORDER = new int[LISTED_STEP];

    static {
        for (int row = 0; row < LISTED_STEP; row++) {
            IN_ORDER[row] = row;
        }
    }

    private final Cells cells;
    private final Strided inCells;
    private final Slab slab;
    private final Strided inSlab;
    private final ElementType slabType;
    private final int[] size;
    private final boolean toSlab;
    /** The axes before this one are walked; it and those after it are one run. */
    private final int runAxis;

    private final int run;
    private boolean checksFinite;
    private boolean finite = true;

    private CellCopy(
            Cells cells, Strided inCells, Slab slab, Strided inSlab, ElementType slabType, int[] size, boolean toSlab) {
        this.cells = cells;
        this.inCells = inCells;
        this.slab = slab;
        this.inSlab = inSlab;
        this.slabType = slabType;
        this.size = size;
        this.toSlab = toSlab;
        runAxis = inCells.runAxis(inSlab, size);
        run = Strided.product(size, runAxis);
    }

    /** Copies into a slab. Returns false if asked to check, and a cell is NaN or infinite. */
    public static boolean pack(Cells from, Strided inCells, Slab to, Strided inSlab, int[] size, boolean checkFinite) {
        CellCopy copy = new CellCopy(from, inCells, to, inSlab, from.type(), size, true);
        copy.checksFinite = checkFinite;
        copy.walk(0, inCells.base(), (int) inSlab.base());
        return copy.finite;
    }

    /** Copies out of a slab, whose type is that of the cells or a narrower one. */
    public static void unpack(Slab from, Strided inSlab, ElementType slabType, Cells to, Strided inCells, int[] size) {
        new CellCopy(to, inCells, from, inSlab, slabType, size, false).walk(0, inCells.base(), (int) inSlab.base());
    }

    private void walk(int axis, long cell, int at) {
        if (axis == runAxis) {
            copyRun(cell, at);
        } else if (axis < runAxis - 1) {
            for (int i = 0; i < size[axis]; i++) {
                walk(axis + 1, cell + inCells.step(axis, i), at + (int) inSlab.step(axis, i));
            }
        } else if (run > 1
                && axis != inCells.listAxis()
                && axis != inSlab.listAxis()
                && slabType == cells.type()
                && !checksFinite) {
            copyRows(cell, inCells.strides()[axis], at, (int) inSlab.strides()[axis], size[axis]);
        } else if (run == 1 && slabType == cells.type() && (axis == inCells.listAxis() || axis == inSlab.listAxis())) {
            copyListed(axis, cell, at);
        } else if (run == 1) {
            for (int i = 0; i < size[axis]; i++) {
                copyCell(cell + inCells.step(axis, i), at + (int) inSlab.step(axis, i));
            }
        } else {
            for (int i = 0; i < size[axis]; i++) {
                copyRun(cell + inCells.step(axis, i), at + (int) inSlab.step(axis, i));
            }
        }
    }

    /** The common case, with nothing in the loop but the copy. */
    private void copyRows(long cell, long cellStride, int at, int slabStride, int rows) {
        if (toSlab) {
            cells.copyRowsTo(cell, cellStride, slab, at, slabStride, rows, run);
        } else {
            cells.copyRowsFrom(cell, cellStride, slab, at, slabStride, rows, run);
        }
    }

    /** Single cells that lie anywhere pass through the heap a few hundred at a time, so that each side has a loop of its own. */
    private void copyListed(int axis, long cell, int at) {
        long[] bits = new long[Math.min(size[axis], LISTED_STEP)];
        Cells other = slab.as(slabType);
        for (int done = 0; done < size[axis]; done += bits.length) {
            int count = Math.min(bits.length, size[axis] - done);
            if (toSlab) {
                move(cells, inCells, cell, axis, done, count, bits, true);
                for (int i = 0; checksFinite && i < count; i++) {
                    finite &= slabType.isFinite(bits[i]);
                }
                move(other, inSlab, at, axis, done, count, bits, false);
            } else {
                move(other, inSlab, at, axis, done, count, bits, true);
                move(cells, inCells, cell, axis, done, count, bits, false);
            }
        }
    }

    private static void move(
            Cells side, Strided place, long base, int axis, int first, int count, long[] bits, boolean reads) {
        boolean listed = axis == place.listAxis();
        long stride = place.strides()[axis];
        long start = listed ? base : base + first * stride;
        if (reads) {
            side.gather(start, stride, listed ? place.rows() : IN_ORDER, listed ? first : 0, count, bits);
        } else {
            side.scatter(start, stride, listed ? place.rows() : IN_ORDER, listed ? first : 0, count, bits);
        }
    }

    private void store(int at, long bits) {
        slab.setBits(slabType, at, bits);
        if (checksFinite) {
            finite &= slabType.isFinite(bits);
        }
    }

    private void copyRun(long cell, int at) {
        if (toSlab) {
            cells.copyTo(cell, slab, at, run);
            if (checksFinite) {
                finite &= slab.isFinite(slabType, at, run);
            }
        } else if (slabType == cells.type()) {
            cells.copyFrom(cell, slab, at, run);
        } else {
            for (int i = 0; i < run; i++) {
                copyCell(cell + i, at + i);
            }
        }
    }

    private void copyCell(long cell, int at) {
        if (toSlab) {
            store(at, cells.bits(cell));
        } else {
            cells.setBits(cell, slabType.widen(slab.bits(slabType, at), cells.type()));
        }
    }
}
