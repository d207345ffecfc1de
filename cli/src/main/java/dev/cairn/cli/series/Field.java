package dev.cairn.cli.series;

import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** An array on a two- or three-dimensional mesh. The shape includes the component axis. */
record Field(String path, Class<?> type, List<Long> shape, OptionalInt componentAxis, Mesh mesh) {
    /** The points that fields of one group share: always three axes, slowest first. */
    record Mesh(String group, List<Axis> axes) {}

    /** An axis, with the path and the type of the array of its coordinates, if there is one. */
    record Axis(long length, @Nullable String coordinates, Class<?> type) {
        static Axis ofIndices(long length) {
            return new Axis(length, null, double.class);
        }
    }

    String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    long components() {
        return componentAxis.isPresent() ? shape.get(componentAxis.getAsInt()) : 1;
    }
}
