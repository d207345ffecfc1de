package dev.cairn.cli.plot;

import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import java.util.Arrays;

/** Reads boxes of any element type as doubles. */
final class Values {
    /** The cells of one read. */
    static final int MOST = 1 << 20;

    private Values() {}

    static double[] read(CheckpointReader reader, String array, Block box) {
        double[] values = new double[box.arrayLength()];
        Class<?> type = reader.elementType(array);
        if (type == long.class) {
            long[] longs = new long[values.length];
            reader.readOrZero(array, box, longs);
            Arrays.setAll(values, cell -> (double) longs[cell]);
        } else if (type == boolean.class) {
            boolean[] flags = new boolean[values.length];
            reader.readOrZero(array, box, flags);
            Arrays.setAll(values, cell -> flags[cell] ? 1 : 0);
        } else {
            reader.readOrZero(array, box, values);
        }

        return values;
    }

    /** Empty if the array states none. */
    static String units(CheckpointReader reader, String array) {
        return reader.attributes(array).get("units") instanceof String units ? units : "";
    }

    static String withUnits(String name, String units) {
        return units.isBlank() ? name : name + " (" + units + ")";
    }
}
