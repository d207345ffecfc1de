package dev.cairn.cli.plot;

import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import java.util.Arrays;
import java.util.Optional;

/** Where the cells along an axis lie: the one-dimensional array that has the axis's name. It is never held whole. */
final class Coordinates {
    private final CheckpointReader reader;
    private final String array;
    private final long first;
    private final long count;

    private Coordinates(CheckpointReader reader, String array, long first, long count) {
        this.reader = reader;
        this.array = array;
        this.first = first;
        this.count = count;
    }

    /** Those of the cells in the slice, if the file has them. */
    static Optional<Coordinates> of(CheckpointReader reader, Slice slice, int axis) {
        String name = slice.names().get(axis);
        String array = slice.array().substring(0, slice.array().lastIndexOf('/') + 1) + name;
        boolean present = !name.isEmpty()
                && !array.equals(slice.array())
                && reader.arrays().contains(array)
                && Arrays.equals(reader.shape(array), new long[] {slice.shape()[axis]})
                && !reader.isSparse(array);
        return present && slice.count(axis) <= SliceReader.MOST_CELLS
                ? Optional.of(new Coordinates(reader, array, slice.first(axis), slice.count(axis)))
                : Optional.empty();
    }

    String units() {
        return Values.units(reader, array);
    }

    double at(long cell) {
        return read(cell, 1)[0];
    }

    /** From the outer edge of one end cell to that of the other; empty unless the values only rise or only fall. */
    Optional<Scale> extent() {
        if (count < 2) {
            return Optional.empty();
        }
        double start = at(0) - (at(1) - at(0)) / 2;
        double end = at(count - 1) + (at(count - 1) - at(count - 2)) / 2;
        double sign = Math.signum(end - start);
        double previous = Double.NEGATIVE_INFINITY;
        for (long from = 0; from < count; from += Values.MOST) {
            for (double value : read(from, Values.MOST)) {
                if (!Double.isFinite(value) || sign * value <= previous) {
                    return Optional.empty();
                }
                previous = sign * value;
            }
        }
        return Double.isFinite(end - start)
                ? Optional.of(new Scale(Math.min(start, end), Math.max(start, end), false))
                : Optional.empty();
    }

    /** Cells whose centres fall in one pixel share a bin, so a stretched grid keeps its true geometry. */
    Bins bins(Scale extent, int pixels) {
        boolean falling = at(1) < at(0);
        long[] starts = new long[pixels + 1];
        double[] middles = new double[pixels];
        int[] atPixel = new int[pixels];
        int bins = 0;
        double previous = -1;
        for (long from = 0; from < count; from += Values.MOST) {
            double[] values = read(from, Values.MOST);
            for (int i = 0; i < values.length; i++) {
                double fraction = extent.fraction(values[i]);
                double place = Math.min((falling ? 1 - fraction : fraction) * pixels, pixels - 0.001);
                if ((int) place > (int) previous) {
                    int edge = Math.max((int) previous + 1, (int) Math.round((previous + place) / 2));
                    for (int pixel = bins == 0 ? 0 : Math.min(edge, (int) place); pixel < pixels; pixel++) {
                        atPixel[falling ? pixels - 1 - pixel : pixel] = bins;
                    }
                    starts[bins] = from + i;
                    middles[bins++] = falling ? pixels - place : place;
                }
                previous = place;
            }
        }
        starts[bins] = count;
        return new Bins(Arrays.copyOf(starts, bins + 1), Arrays.copyOf(middles, bins), atPixel);
    }

    private double[] read(long from, int most) {
        long[] size = {Math.min(most, count - from)};
        return Values.read(reader, array, Block.of(reader.shape(array), new long[] {first + from}, size));
    }
}
