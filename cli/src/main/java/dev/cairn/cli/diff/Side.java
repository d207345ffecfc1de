package dev.cairn.cli.diff;

import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.Location;
import dev.cairn.cli.support.Tree;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.util.Map;

/** One of the two files, with the cells of the box that was last read from it, widened to longs or doubles. */
final class Side {
    final Location file;
    final CheckpointReader reader;
    final Tree tree;
    final Map<String, String> unreadable;
    long[] integers = {};
    double[] reals = {};
    boolean isReal;

    Side(Location file, CheckpointReader reader) {
        this.file = file;
        this.reader = reader;
        tree = new Tree(reader);
        unreadable = reader.unreadable();
    }

    void read(String path, Block box) {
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
