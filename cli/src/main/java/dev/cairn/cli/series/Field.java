package dev.cairn.cli.series;

import java.util.List;
import java.util.OptionalInt;

/** An array on the points or the cells of a mesh. The shape includes the component axis. */
record Field(String path, Class<?> type, List<Long> shape, OptionalInt componentAxis, Mesh mesh, boolean isOnCells) {
    /** Its path from the group of its mesh, or from the root. */
    String name() {
        return path.substring(path.startsWith(mesh.group() + "/") ? mesh.group().length() + 1 : 1);
    }

    long components() {
        return componentAxis.isPresent() ? shape.get(componentAxis.getAsInt()) : 1;
    }

    /** Its shape in the mesh, without the components. */
    List<Long> places() {
        return isOnCells && mesh instanceof Mesh.Cloud cloud && cloud.cells() != null
                ? List.of(cloud.cells().count())
                : mesh.points();
    }
}
