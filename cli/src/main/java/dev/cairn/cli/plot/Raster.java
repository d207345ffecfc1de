package dev.cairn.cli.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A slice reduced to bins, numbered row by row, and what is known of all its cells. */
final class Raster {
    private static final Mark[] MARKS = Mark.values();

    final Bins columns;
    final Bins rows;

    private final Reduction[] reductions;
    private final boolean log;
    private final double[][] values;
    private final long[] counts;

    /** The ordinal of the gravest mark among each bin's cells. */
    private final byte[] marks;

    private final long[] markedCells = new long[MARKS.length];
    private double least = Double.POSITIVE_INFINITY;
    private double leastPositive = Double.POSITIVE_INFINITY;
    private double greatest = Double.NEGATIVE_INFINITY;

    Raster(Bins columns, Bins rows, boolean log, Reduction... reductions) {
        this.columns = columns;
        this.rows = rows;
        this.log = log;
        this.reductions = reductions;
        int bins = columns.count() * rows.count();
        values = new double[reductions.length][bins];
        counts = new long[bins];
        marks = new byte[bins];
    }

    /** Takes in the cells of one row from {@code left} up to {@code right}, which lie {@code stride} apart in the source. */
    void add(long row, long left, long right, double[] source, int start, int stride) {
        int rowStart = rows.of(row) * columns.count();
        int at = start;
        long cell = left;
        for (int column = columns.of(left); cell < right; column++) {
            for (long end = Math.min(right, columns.starts()[column + 1]); cell < end; cell++, at += stride) {
                add(rowStart + column, source[at]);
            }
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private void add(int bin, double value) {
        if (!Double.isFinite(value)) {
            Mark mark = Double.isNaN(value) ? Mark.NAN : value > 0 ? Mark.PLUS_INFINITY : Mark.MINUS_INFINITY;
            marks[bin] = (byte) Math.max(marks[bin], mark.ordinal());
            markedCells[mark.ordinal()]++;
            return;
        }
        long count = ++counts[bin];
        for (int i = 0; i < reductions.length; i++) {
            values[i][bin] = reductions[i].merge(values[i][bin], value, count);
        }
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
        if (log && value <= 0) {
            markedCells[Mark.NOT_POSITIVE.ordinal()]++;
        } else if (log && value < leastPositive) {
            leastPositive = value;
        }
    }

    /** The result of the reduction at this place in the constructor's list. */
    double value(int reduction, int bin) {
        return values[reduction][bin];
    }

    /** What the bin shows instead of its first reduction, if anything. */
    @Nullable
    Mark mark(int bin) {
        if (marks[bin] != 0 || counts[bin] == 0) {
            return MARKS[marks[bin]];
        }
        return log && values[0][bin] <= 0 ? Mark.NOT_POSITIVE : null;
    }

    /** The keys to the marks that the slice has, with their numbers of cells. */
    @SuppressWarnings("EnumOrdinal")
    List<Figure.Key> legend(long unwritten) {
        List<Figure.Key> keys = new ArrayList<>();
        for (Mark mark : MARKS) {
            long cells = mark == Mark.UNWRITTEN ? unwritten : markedCells[mark.ordinal()];
            if (cells > 0) {
                String count = mark == Mark.UNWRITTEN ? "" : String.format(Locale.ROOT, " (%,d)", cells);
                keys.add(new Figure.Key(mark.colour, mark.label + count));
            }
        }
        return keys;
    }

    /** The least finite value; above {@link #greatest()} if there is none. */
    double least() {
        return least;
    }

    double greatest() {
        return greatest;
    }

    /** From the least to the greatest value that has a place on it, unless an end is given. */
    Scale scale(@Nullable Double min, @Nullable Double max) {
        double lowest = log ? leastPositive : least;
        boolean empty = lowest > greatest;
        double low = min != null ? min : empty ? (log ? 1 : 0) : lowest;
        double high = max != null ? max : empty ? low : greatest;
        Scale around =
                Scale.covering(min != null ? low : Math.min(low, high), max != null ? high : Math.max(low, high), log);
        // An end that was given stays, also where all values lie beyond it.
        return new Scale(
                min != null && min < around.high() ? min : around.low(),
                max != null && max > around.low() ? max : around.high(),
                log);
    }
}
