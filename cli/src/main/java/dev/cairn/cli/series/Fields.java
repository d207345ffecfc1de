package dev.cairn.cli.series;

import dev.cairn.api.CellType;
import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.Positions;
import dev.cairn.cli.support.Quantity;
import dev.cairn.cli.support.Text;
import dev.cairn.cli.support.Tree;
import dev.cairn.cli.support.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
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

    private final List<String> positionNames;
    private final Set<String> unplaced = new TreeSet<>();

    Fields(List<String> positionNames) {
        this.positionNames = positionNames;
    }

    List<Field> of(CheckpointReader checkpoint, String file, List<String> arrays) {
        Set<String> all = Positions.besideAxes(checkpoint);
        Clouds clouds = new Clouds(checkpoint, all, positionNames);
        Tree tree = new Tree(checkpoint);
        List<Field> fields = new ArrayList<>();
        List<Field> lines = new ArrayList<>();
        for (String path : arrays) {
            List<Long> shape = Arrays.stream(checkpoint.shape(path)).boxed().toList();
            int cellAxes = shape.size() - (checkpoint.componentAxis(path).isPresent() ? 1 : 0);
            if (shape.contains(0L)
                    || clouds.isCells(path)
                    || !all.contains(path)
                    || checkpoint.cellType(path) == CellType.TEXT) {
                continue;
            }
            List<Field> places = Quantity.allOf(checkpoint, path).stream()
                    .limit(1)
                    .flatMap(rows -> clouds.placesOf(path, rows).stream())
                    .toList();
            if (checkpoint.cellType(path) != CellType.NUMBERS) {
                if (cellAxes > 1) {
                    leftOut.putIfAbsent(path, "it holds tensors or complex numbers");
                }
            } else if (places.size() > 1) {
                leftOut.putIfAbsent(path, "its length fits both the nodes and the cells of a mesh, or several meshes");
            } else if (places.size() == 1) {
                fields.add(places.get(0));
            } else if (cellAxes > 1 || tableOf(tree, path) == null) {
                (cellAxes > 1 ? fields : lines)
                        .add(new Field(
                                path,
                                checkpoint.elementType(path),
                                shape,
                                checkpoint.componentAxis(path),
                                gridOf(checkpoint, tree, path),
                                false));
            } else if (!clouds.hasGroup(Objects.requireNonNull(tableOf(tree, path)))) {
                unplaced.add(Objects.requireNonNull(tableOf(tree, path)));
            }
        }
        // Beside fields in space, an array of one axis is a history or a list of coefficients.
        if (!clouds.fillSpace() && fields.stream().noneMatch(field -> field.mesh() instanceof Mesh.Grid)) {
            fields.addAll(lines);
        }
        List<Field> shown = new ArrayList<>();
        for (Field field : fields) {
            String obstacle = obstacle(field, file);
            if (obstacle == null) {
                shown.add(known.computeIfAbsent(field, same -> same));
            } else {
                leftOut.putIfAbsent(field.path(), obstacle);
            }
        }
        return shown;
    }

    /** The outermost table that an array is a column of. */
    private static @Nullable String tableOf(Tree tree, String path) {
        for (int end = path.indexOf('/', 1); end > 0; end = path.indexOf('/', end + 1)) {
            if (tree.isTable(path.substring(0, end))) {
                return path.substring(0, end);
            }
        }
        return null;
    }

    private static Mesh gridOf(CheckpointReader checkpoint, Tree tree, String path) {
        String group = path.substring(0, path.lastIndexOf('/'));
        long[] shape = checkpoint.shape(path);
        List<String> names = checkpoint.axes(path);
        int[] cellAxes = IntStream.range(0, shape.length)
                .filter(axis -> axis != checkpoint.componentAxis(path).orElse(-1))
                .toArray();
        double[] origin = perAxis(tree, group, "origin", cellAxes.length, 0);
        double[] spacing = perAxis(tree, group, "spacing", cellAxes.length, 1);
        // VTK would put a mesh of two axes in the y-z plane.
        List<Mesh.Axis> axes = new ArrayList<>(Collections.nCopies(Math.max(0, 3 - cellAxes.length), Mesh.Axis.FLAT));
        for (int i = 0; i < cellAxes.length; i++) {
            String line = group + "/" + names.get(cellAxes[i]);
            Quantity coordinates = tree.isArray(line)
                    ? Quantity.allOf(checkpoint, line).stream().findFirst().orElse(null)
                    : null;
            axes.add(new Mesh.Axis(shape[cellAxes[i]], coordinates, origin[i], spacing[i]));
        }
        return new Mesh.Grid(group.isEmpty() ? "/" : group, axes);
    }

    /** An attribute of the group that has one finite number, or one for each axis. */
    private static double[] perAxis(Tree tree, String group, String name, int axes, double otherwise) {
        Object value = tree.attributes(group).getOrDefault(name, otherwise);
        List<?> items = Values.listed(value) instanceof List<?> list ? list : Collections.nCopies(axes, value);
        double[] numbers = items.stream()
                .mapToDouble(item -> item instanceof Number number ? number.doubleValue() : Double.NaN)
                .filter(Double::isFinite)
                .toArray();
        return numbers.length == axes && items.size() == axes
                ? numbers
                : DoubleStream.generate(() -> otherwise).limit(axes).toArray();
    }

    /** The tables whose rows have no positions. */
    Set<String> unplaced() {
        return unplaced;
    }

    private static @Nullable String obstacle(Field field, String file) {
        List<Mesh.Axis> axes = field.mesh() instanceof Mesh.Grid grid ? grid.axes() : List.of();
        Stream<Quantity> coordinates = field.mesh() instanceof Mesh.Cloud cloud
                ? cloud.positions().coordinates().stream()
                : axes.stream().flatMap(axis -> Stream.ofNullable(axis.coordinates()));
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
        return Stream.concat(Stream.of(file, field.path()), coordinates.map(Quantity::array))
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
