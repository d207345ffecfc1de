package dev.cairn.cli.plot;

import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.CommandFailure;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How netCDF's attributes turn stored numbers into those that an array's units describe. */
record Packing(double scale, double offset, double fill) {
    static Packing of(CheckpointReader reader, String array) {
        Map<String, Object> attributes = reader.attributes(array);
        return new Packing(
                factor(reader, array, "scale_factor", 1),
                factor(reader, array, "add_offset", 0),
                number(attributes.get("_FillValue")));
    }

    private static double factor(CheckpointReader reader, String array, String name, double otherwise) {
        Object value = reader.attributes(array).get(name);
        if (value == null && !reader.unreadableAttributes(array).containsKey(name)) {
            return otherwise;
        }
        if (!Double.isFinite(number(value))) {
            throw new CommandFailure("The " + name + " of " + array
                    + " is not one finite number, so its values are unknown. Store the attribute as a double");
        }
        return number(value);
    }

    /** NaN for what is no number. netCDF stores a number as an array of one. */
    private static double number(@Nullable Object value) {
        Object single = value != null && value.getClass().isArray() && Array.getLength(value) == 1
                ? Array.get(value, 0)
                : value;
        if (single instanceof Character unsigned) {
            return unsigned;
        }
        return single instanceof Number number ? number.doubleValue() : Double.NaN;
    }

    void unpack(double[] values) {
        if (scale != 1 || offset != 0 || !Double.isNaN(fill)) {
            Arrays.setAll(values, cell -> values[cell] == fill ? Double.NaN : values[cell] * scale + offset);
        }
    }
}
