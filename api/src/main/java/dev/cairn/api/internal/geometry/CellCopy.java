package dev.cairn.api.internal.geometry;

import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Slab;

/** Copies a selection between an array and a slab, in the longest runs that both sides allow. */
public final class CellCopy {
    private static final int GATHER_STEP = 256;
    private static final int CACHE_LINE_BYTES = 64;
    private static final int PREFETCHED_ROWS = 32;

    /** Takes what {@link #prefetch} reads, so that the compiler keeps those reads. */
    static long prefetched;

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
        } else if (run == 1 && toSlab && axis == inCells.listAxis()) {
            gather(axis, cell, at);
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
        Cells array = cells;
        Slab buffer = slab;
        int length = run;
        if (toSlab) {
            for (int i = 0; i < rows; i++) {
                array.copyTo(cell + i * cellStride, buffer, at + i * slabStride, length);
            }
        } else {
            // The processor fetches ahead by itself only along rows that are long or follow each other.
            int lines = length * slabType.bytes() / CACHE_LINE_BYTES;
            boolean apart = lines >= 4 && lines <= 32 && cellStride >= 2L * length;
            for (int i = 0; i < rows; i++) {
                if (apart && i % PREFETCHED_ROWS == 0) {
                    prefetch(cell + i * cellStride, cellStride, Math.min(PREFETCHED_ROWS, rows - i));
                }
                array.copyFrom(cell + i * cellStride, buffer, at + i * slabStride, length);
            }
        }
    }

    /** Reads a cell in each cache line of some rows: the misses of reads overlap, and those of writes hardly do. */
    private void prefetch(long cell, long cellStride, int rows) {
        int step = CACHE_LINE_BYTES / slabType.bytes();
        long sum = 0;
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < run; j += step) {
                sum += cells.bits(cell + i * cellStride + j);
            }
        }
        prefetched = sum;
    }

    /** Scattered cells are fetched in a loop that does nothing else, so that their cache misses overlap. */
    private void gather(int axis, long cell, int at) {
        int[] rows = inCells.rows();
        long stride = inCells.strides()[axis];
        Cells array = cells;
        long[] fetched = new long[Math.min(rows.length, GATHER_STEP)];
        for (int done = 0; done < rows.length; done += fetched.length) {
            int count = Math.min(fetched.length, rows.length - done);
            for (int i = 0; i < count; i++) {
                fetched[i] = array.bits(cell + rows[done + i] * stride);
            }
            for (int i = 0; i < count; i++) {
                store(at + (int) inSlab.step(axis, done + i), fetched[i]);
            }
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
