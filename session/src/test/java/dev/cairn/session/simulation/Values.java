package dev.cairn.session.simulation;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import java.util.Arrays;

/** The cells of one array in one commit. Each tells its array, its place and the last commit that changed it, so that any
 * mixture shows. Some stretches change only now and then, or never, which gives incremental commits something to reuse. */
record Values(int commit, String path, int components) {
    /** In cells that are neither to be stored nor to be loaded. */
    private static final int UNUSED = -1;

    private static final int[] PERIODS = {1, 1000, 5, 1000};

    private interface Run {
        void accept(int local, long global, int length);
    }

    Values(int commit, String path) {
        this(commit, path, 1);
    }

    long[] longs(Region region) {
        return longs(region, false);
    }

    private long[] longs(Region region, boolean loaded) {
        long[] cells = new long[lengthOf(region) * components];
        Arrays.fill(cells, UNUSED);
        long base = (path.hashCode() & 0xffffL) << 24;
        long[] changedAt = new long[PERIODS.length];
        Arrays.setAll(
                changedAt,
                stretch -> commit - commit % PERIODS[Math.floorMod(path.hashCode() + stretch, PERIODS.length)]);
        forEachRun(region, loaded, (local, global, length) -> {
            for (int i = 0; i < length * components; i++) {
                long element = global * components + i;
                cells[local * components + i] =
                        (changedAt[element < 500 ? 0 : element < 8_000 ? 1 : element < 100_000 ? 2 : 3] << 40)
                                + base
                                + element;
            }
        });
        return cells;
    }

    double[] doubles(Region region) {
        return asDoubles(longs(region));
    }

    static double[] asDoubles(long[] cells) {
        double[] doubles = new double[cells.length];
        for (int i = 0; i < cells.length; i++) {
            doubles[i] = cells[i];
        }
        return doubles;
    }

    static long[] unused(Region region) {
        long[] cells = new long[lengthOf(region)];
        Arrays.fill(cells, UNUSED);
        return cells;
    }

    /** Throws unless these are the cells of the region, and a halo is untouched. An array on rows may be longer. */
    void check(Region region, long[] found) {
        long[] expected = longs(region, true);
        int at = Arrays.mismatch(expected, found);
        if (at >= 0 && !(region instanceof Rows && at == expected.length)) {
            throw new AssertionError("In " + region + " of " + this + ", element " + at + " is " + describe(found, at)
                    + " and not " + describe(expected, at));
        }
    }

    void check(Region region, double[] found) {
        long[] cells = new long[found.length];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = found[i] == (long) found[i] ? (long) found[i] : Long.MIN_VALUE;
        }
        check(region, cells);
    }

    private static String describe(long[] cells, int at) {
        return at >= cells.length
                ? "missing"
                : cells[at] + " (commit " + (cells[at] >> 40) + ", element " + (cells[at] & 0xffffff) + ")";
    }

    private static int lengthOf(Region region) {
        return region instanceof Block block
                ? block.arrayLength()
                : region instanceof IndexMap map ? map.count() : ((Rows) region).count();
    }

    private static void forEachRun(Region region, boolean withGhostRows, Run run) {
        if (region instanceof Rows rows) {
            run.accept(0, rows.offset(), rows.count());
        } else if (region instanceof IndexMap map) {
            for (int row = 0; row < map.count(); row++) {
                if (withGhostRows || map.owns(row)) {
                    run.accept(row, map.index(row), 1);
                }
            }
        } else if (region instanceof Block block && !block.isEmpty()) {
            forEachLine(block, run);
        }
    }

    private static void forEachLine(Block block, Run run) {
        long[] shape = block.shape();
        long[] offset = block.offset();
        long[] size = block.size();
        long[] inMemory = block.arrayShape();
        int[] low = block.lowGhosts();
        int last = shape.length - 1;
        long[] at = new long[shape.length];
        for (int carry = 0; carry >= 0; ) {
            long local = 0;
            long global = 0;
            for (int axis = 0; axis <= last; axis++) {
                local = local * inMemory[axis] + low[axis] + at[axis];
                global = global * shape[axis] + offset[axis] + at[axis];
            }
            run.accept((int) local, global, (int) size[last]);
            for (carry = last - 1; carry >= 0 && ++at[carry] == size[carry]; carry--) {
                at[carry] = 0;
            }
        }
    }
}
