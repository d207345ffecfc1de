package dev.cairn.cli.plot;

import java.util.Arrays;

/**
 * Shares the cells of an axis among its pixels. A bin is one cell that covers several pixels, or several cells in one
 * pixel. No bin is empty or hidden.
 *
 * @param starts the first cell of each bin, counted from the start of the slice, and then the number of cells
 * @param middles where each bin lies, in pixels
 * @param atPixel the bin that each pixel shows
 */
record Bins(long[] starts, double[] middles, int[] atPixel) {
    static Bins even(long cells, int pixels) {
        int count = (int) Math.min(cells, pixels);
        long[] starts = new long[count + 1];
        Arrays.setAll(starts, bin -> cells / count * bin + (cells % count * bin + count / 2) / count);
        double[] middles = new double[count];
        Arrays.setAll(middles, bin -> (bin + 0.5) * pixels / count);
        int[] atPixel = new int[pixels];
        Arrays.setAll(atPixel, pixel -> (int) ((pixel + 0.5) * count / pixels));
        return new Bins(starts, middles, atPixel);
    }

    int count() {
        return middles.length;
    }

    int of(long cell) {
        int found = Arrays.binarySearch(starts, cell);
        return found >= 0 ? found : -found - 2;
    }

    long middleCell(int bin) {
        return starts[bin] + (starts[bin + 1] - starts[bin]) / 2;
    }

    /** Whether some bin holds several cells. */
    boolean reduces() {
        return starts[count()] > count();
    }
}
