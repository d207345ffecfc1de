package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.RadixSort;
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
        Heartbeat.count(row);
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

    public final Cursor cursor() {
        return new Cursor();
    }

    /** Finds chunks as {@link Table#find} does, and at once if each follows the last. */
    public final class Cursor {
        private int next;

        public int find(int array, long chunk) {
            int row = next < size && compare(next, array, chunk) == 0 ? next : Table.this.find(array, chunk);
            next = row < 0 ? next : endOfChunk(row);
            return row;
        }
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

    /** Makes room for so many rows more, which saves the copies of growing. */
    final void reserve(int rows) {
        int length = Math.multiplyExact(Math.addExact(size, rows), width);
        data = length > data.length ? Arrays.copyOf(data, length) : data;
    }

    final int add(int array, long chunk) {
        if (size * width == data.length) {
            data = Arrays.copyOf(data, Math.multiplyExact(size + size / 2 + 4, width));
        }
        Heartbeat.count(size);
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

    /** By array and chunk, and otherwise in the order of adding. */
    final void sort() {
        int inOrder = 1;
        while (inOrder < size && compare(inOrder - 1, array(inOrder), chunk(inOrder)) <= 0) {
            inOrder++;
        }
        if (inOrder >= size) {
            return;
        }
        long[] keys = new long[size];
        for (int row = 0; row < size; row++) {
            keys[row] = chunk(row);
        }
        int[] byChunk = RadixSort.order(keys);
        for (int place = 0; place < size; place++) {
            keys[place] = array(byChunk[place]);
        }
        int[] byArray = RadixSort.order(keys);
        int[] sorted = new int[size * width];
        for (int row = 0; row < size; row++) {
            Heartbeat.count(row);
            System.arraycopy(data, byChunk[byArray[row]] * width, sorted, row * width, width);
        }
        data = sorted;
    }
}
