package dev.cairn.cli.diff;

import dev.cairn.api.Block;
import dev.cairn.api.CellType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A whole column of a table, widened to longs or doubles, with {@code width} numbers in each row. */
record Column(long[] integers, double[] reals, boolean isReal, boolean isText, int rows, int width) {
    /** The rows of a column. Its axes after the first are components, unless the file says that they are not. */
    static long rowsOf(Side side, String path) {
        long[] shape = side.reader.shape(path);
        int axes = side.reader.isCheckpoint() ? side.reader.componentAxis(path).orElse(shape.length) : 1;
        return Arrays.stream(shape, 0, axes).reduce(1, Math::multiplyExact);
    }

    static Column read(Side side, String path) {
        long[] shape = side.reader.shape(path);
        Block whole = Block.of(shape, new long[shape.length], shape);
        int rows = Math.toIntExact(rowsOf(side, path));
        side.read(path, whole);
        Column column = new Column(
                side.integers,
                side.reals,
                side.isReal,
                side.reader.cellType(path) == CellType.TEXT,
                rows,
                whole.arrayLength() / Math.max(1, rows));
        side.integers = new long[0];
        side.reals = new double[0];
        return column;
    }

    /** Gives a side some rows. */
    void gather(int[] chosen, int from, int count, Side into) {
        into.isReal = isReal;
        into.integers = new long[isReal ? 0 : count * width];
        into.reals = new double[isReal ? count * width : 0];
        for (int i = 0; i < count; i++) {
            System.arraycopy(
                    isReal ? reals : integers,
                    chosen[from + i] * width,
                    isReal ? into.reals : into.integers,
                    i * width,
                    width);
        }
    }

    /** Orders a row of this column and one of another, by their numbers. */
    int compare(int row, Column other, int otherRow) {
        for (int i = 0; i < Math.max(width, other.width); i++) {
            int order = isReal || other.isReal
                    ? Double.compare(real(row, i), other.real(otherRow, i))
                    : Long.compare(integer(row, i), other.integer(otherRow, i));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    long integer(int row, int i) {
        return i < width ? integers[row * width + i] : 0;
    }

    private double real(int row, int i) {
        return isReal && i < width ? reals[row * width + i] : (double) integer(row, i);
    }

    String show(int row) {
        if (isText) {
            byte[] bytes = new byte[width];
            IntStream.range(0, width).forEach(i -> bytes[i] = (byte) integer(row, i));
            return new String(bytes, StandardCharsets.UTF_8).replace("\0", "");
        }
        return IntStream.range(0, width)
                .mapToObj(i -> isReal ? String.valueOf(real(row, i)) : String.valueOf(integer(row, i)))
                .collect(Collectors.joining(" "));
    }
}
