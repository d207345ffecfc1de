package dev.cairn.cli.series;

import dev.cairn.api.CellType;
import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the arrays that XDMF can show. */
final class Fields {
    static final int MAX_COMPONENTS = 100;

    /** Beside an axis with coordinates, the positions along one without have to be written out. */
    private static final int MAX_LISTED_POSITIONS = 100_000;

    /** Readers split a reference at these two, and XML cannot hold the others unchanged. */
    private static final Pattern UNADDRESSABLE = Pattern.compile("[:|\\p{Cc}\\x{FFFE}\\x{FFFF}]");

    private final Map<String, String> leftOut = new TreeMap<>();
    /** Most fields are the same in every checkpoint, and are kept once. */
    private final Map<Field, Field> known = new HashMap<>();

    List<Field> of(CheckpointReader checkpoint, String file, List<String> arrays) {
        Set<String> all = new HashSet<>(checkpoint.arrays());
        List<Field> fields = new ArrayList<>();
        for (String path : arrays) {
            List<Long> shape = Arrays.stream(checkpoint.shape(path)).boxed().toList();
            OptionalInt componentAxis = checkpoint.componentAxis(path);
            if (shape.size() - (componentAxis.isPresent() ? 1 : 0) < 2 || shape.contains(0L)) {
                continue;
            }
            if (checkpoint.cellType(path) != CellType.NUMBERS) {
                if (checkpoint.cellType(path) != CellType.TEXT) {
                    leftOut.putIfAbsent(path, "it holds tensors or complex numbers");
                }
                continue;
            }
            Field field =
                    new Field(path, checkpoint.elementType(path), shape, componentAxis, meshOf(checkpoint, path, all));
            String obstacle = obstacle(field, file);
            if (obstacle == null) {
                fields.add(known.computeIfAbsent(field, same -> same));
            } else {
                leftOut.putIfAbsent(path, obstacle);
            }
        }
        return fields;
    }

    private static Field.Mesh meshOf(CheckpointReader checkpoint, String path, Set<String> arrays) {
        String group = path.substring(0, path.lastIndexOf('/'));
        long[] shape = checkpoint.shape(path);
        List<String> names = checkpoint.axes(path);
        List<Field.Axis> axes = new ArrayList<>();
        for (int axis = 0; axis < shape.length; axis++) {
            if (axis != checkpoint.componentAxis(path).orElse(-1)) {
                String coordinates = group + "/" + names.get(axis);
                axes.add(
                        arrays.contains(coordinates)
                                ? new Field.Axis(shape[axis], coordinates, checkpoint.elementType(coordinates))
                                : Field.Axis.ofIndices(shape[axis]));
            }
        }
        // VTK would put a mesh of two axes in the y-z plane.
        if (axes.size() == 2) {
            axes.add(0, Field.Axis.ofIndices(1));
        }
        return new Field.Mesh(group.isEmpty() ? "/" : group, axes);
    }

    private static @Nullable String obstacle(Field field, String file) {
        List<Field.Axis> axes = field.mesh().axes();
        if (axes.size() > 3) {
            return "it has " + axes.size() + " axes, and XDMF at most 3";
        }
        if (field.components() > MAX_COMPONENTS) {
            return "it has more than " + MAX_COMPONENTS + " components";
        }
        if (axes.stream().anyMatch(axis -> axis.coordinates() != null)
                && axes.stream().anyMatch(axis -> axis.coordinates() == null && axis.length() > MAX_LISTED_POSITIONS)) {
            return "an axis of over " + Text.count(MAX_LISTED_POSITIONS, "cell")
                    + " has no coordinates, and another has; store them for all axes or none";
        }
        return Stream.concat(
                        Stream.of(file, field.path()),
                        axes.stream().map(Field.Axis::coordinates).filter(Objects::nonNull))
                .filter(name -> UNADDRESSABLE.matcher(name).find())
                .map(name ->
                        "XDMF cannot address " + name + ", which has a colon, a vertical bar or a control character")
                .findFirst()
                .orElse(null);
    }

    /** The reasons, by path. */
    Map<String, String> leftOut() {
        return leftOut;
    }
}
