package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.Search;
import java.util.Arrays;

/** Rows of ints in one array, each about one chunk of one array. Sorted, the rows of a chunk follow each other. */
public abstract class Table {
    /** The columns of subclasses start here, after the array and the two halves of the chunk's number. */
    static final int KEY = 3;

    private final int width;
    private int[] data = {};
    private int size;

    Table(int width) {
        this.width = width;
    }

    public final int size() {
        return size;
    }

    public final int array(int row) {
        return get(row, 0);
    }

    public final long chunk(int row) {
        return getLong(row, 1);
    }

    /** The row after the last one of this row's chunk. */
    public final int endOfChunk(int row) {
        int end = row + 1;
        while (end < size && compare(end, array(row), chunk(row)) == 0) {
            end++;
        }
        return end;
    }

    /** The first row of a chunk, or else of the next one that there is. */
    public final int search(int array, long chunk) {
        return Search.first(size, row -> compare(row, array, chunk) >= 0);
    }

    /** The first row of a chunk, or -1. */
    public final int find(int array, long chunk) {
        int row = search(array, chunk);
        return row < size && compare(row, array, chunk) == 0 ? row : -1;
    }

    private int compare(int row, int array, long chunk) {
        return array(row) != array ? Integer.compare(array(row), array) : Long.compare(chunk(row), chunk);
    }

    final int get(int row, int column) {
        return data[row * width + column];
    }

    final void set(int row, int column, int value) {
        data[row * width + column] = value;
    }

    /** A long takes two columns. */
    final long getLong(int row, int column) {
        return (long) get(row, column) << Integer.SIZE | Integer.toUnsignedLong(get(row, column + 1));
    }

    final void setLong(int row, int column, long value) {
        set(row, column, (int) (value >> Integer.SIZE));
        set(row, column + 1, (int) value);
    }

    final int add(int array, long chunk) {
        if (size * width == data.length) {
            data = Arrays.copyOf(data, Math.multiplyExact(size + size / 2 + 4, width));
        }
        set(size, 0, array);
        setLong(size, 1, chunk);
        return size++;
    }

    /** Adds a copy of another table's row, for an array that may have another number here. */
    final int add(Table other, int row, int array) {
        int copy = add(array, other.chunk(row));
        System.arraycopy(other.data, row * width + KEY, data, copy * width + KEY, width - KEY);
        return copy;
    }

    /** By array and chunk, and otherwise in the order of adding: a merge sort of the runs that are in order already. */
    final void sort() {
        int[] merged = {};
        for (int first = endOfRun(0); first < size; first = endOfRun(0)) {
            merged = merged.length == 0 ? new int[size * width] : merged;
            for (int start = 0, middle, end; start < size; start = end) {
                middle = endOfRun(start);
                end = endOfRun(middle);
                for (int left = start, right = middle, to = start; to < end; to++) {
                    boolean takesLeft =
                            right == end || (left < middle && compare(left, array(right), chunk(right)) <= 0);
                    System.arraycopy(data, (takesLeft ? left++ : right++) * width, merged, to * width, width);
                }
            }
            int[] unsorted = data;
            data = merged;
            merged = unsorted;
        }
    }

    private int endOfRun(int start) {
        int end = Math.min(size, start + 1);
        while (end < size && compare(end - 1, array(end), chunk(end)) <= 0) {
            end++;
        }
        return end;
    }
}
