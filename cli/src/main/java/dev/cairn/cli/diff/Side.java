package dev.cairn.cli.diff;

import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.RunFiles;
import dev.cairn.cli.support.Tree;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** One of the two files, with the cells of the box that was last read from it, widened to longs or doubles. */
final class Side {
    final Location file;
    final CheckpointReader reader;
    final Tree tree;
    final Map<String, String> unreadable;
    /** For an array whose axes have another order here: the place here of each of the other file's. */
    private final Map<String, int[]> orders = new HashMap<>();

    private long bytes = -1;
    long[] integers = {};
    double[] reals = {};
    boolean isReal;

    Side(Location file, CheckpointReader reader) {
        this.file = file;
        this.reader = reader;
        tree = new Tree(reader);
        unreadable = reader.unreadable();
    }

    /** The size of the file, which in a bucket costs a request. */
    long bytes() {
        bytes = bytes < 0 ? RunFiles.sizeOf(file) : bytes;
        return bytes;
    }

    /** Shows an array with its axes in the order of these names, if it has the same ones. */
    void align(String path, List<String> others) {
        List<String> names = usual(others);
        List<String> own = usual(reader.axes(path));
        if (!own.equals(names)
                && !own.contains("")
                && own.size() == names.size()
                && Set.copyOf(own).size() == own.size()
                && names.containsAll(own)) {
            orders.put(path, names.stream().mapToInt(own::indexOf).toArray());
        }
    }

    /** As an import matches them. */
    private static List<String> usual(List<String> axes) {
        return axes.stream()
                .map(name -> name.toLowerCase(Locale.ROOT)
                        .replaceFirst("^lon(gitude)?$", "x")
                        .replaceFirst("^lat(itude)?$", "y"))
                .toList();
    }

    boolean isAligned(String path) {
        return orders.containsKey(path);
    }

    long[] shape(String path) {
        return shown(path, reader.shape(path));
    }

    long[] chunkShape(String path) {
        return shown(path, reader.chunkShape(path));
    }

    private long[] shown(String path, long[] stored) {
        int[] order = orders.get(path);
        return order == null
                ? stored
                : IntStream.of(order).mapToLong(axis -> stored[axis]).toArray();
    }

    void read(String path, Block box) {
        int[] order = orders.get(path);
        if (order == null) {
            readStored(path, box);
            return;
        }
        long[] size = box.size();
        long[] storedOffset = new long[order.length];
        long[] storedSize = new long[order.length];
        for (int axis = 0; axis < order.length; axis++) {
            storedOffset[order[axis]] = box.offset()[axis];
            storedSize[order[axis]] = size[axis];
        }
        readStored(path, Block.of(reader.shape(path), storedOffset, storedSize));
        long[] strides = IntStream.of(order)
                .mapToLong(axis -> Arrays.stream(storedSize).skip(axis + 1L).reduce(1, Math::multiplyExact))
                .toArray();
        IntStream places = IntStream.range(0, box.arrayLength()).map(cell -> placeOf(cell, size, strides));
        double[] storedReals = reals;
        long[] storedIntegers = integers;
        if (isReal) {
            reals = places.mapToDouble(place -> storedReals[place]).toArray();
        } else {
            integers = places.mapToLong(place -> storedIntegers[place]).toArray();
        }
    }

    private static int placeOf(int cell, long[] size, long[] strides) {
        long place = 0;
        long rest = cell;
        for (int axis = size.length - 1; axis >= 0; rest /= size[axis--]) {
            place += rest % size[axis] * strides[axis];
        }
        return (int) place;
    }

    private void readStored(String path, Block box) {
        Class<?> type = reader.elementType(path);
        int cells = box.arrayLength();
        isReal = type == double.class || type == float.class;
        if (isReal) {
            reals = reals.length < cells ? new double[cells] : reals;
            reader.readOrZero(path, box, DoubleBuffer.wrap(reals, 0, cells).slice());
            return;
        }
        integers = integers.length < cells ? new long[cells] : integers;
        if (type == boolean.class) {
            boolean[] flags = new boolean[cells];
            reader.readOrZero(path, box, flags);
            for (int i = 0; i < cells; i++) {
                integers[i] = flags[i] ? 1 : 0;
            }
        } else {
            reader.readOrZero(path, box, LongBuffer.wrap(integers, 0, cells).slice());
        }
    }

    Number valueAt(int index) {
        if (isReal) {
            return reals[index];
        }
        return integers[index];
    }
}
