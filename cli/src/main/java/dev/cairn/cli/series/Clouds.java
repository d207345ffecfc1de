package dev.cairn.cli.series;

import dev.cairn.api.CheckpointReader;
import dev.cairn.cli.support.Positions;
import dev.cairn.cli.support.Quantity;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The particles and the unstructured meshes of one checkpoint, and the arrays that lie on them. */
final class Clouds {
    private static final List<String> CELL_ARRAYS =
            List.of("triangles", "quads", "tetrahedra", "hexahedra", "cells", "elements", "connectivity");

    private final CheckpointReader checkpoint;
    private final Set<String> arrays;
    private final NavigableMap<String, Mesh.Cloud> clouds = new TreeMap<>();

    Clouds(CheckpointReader checkpoint, Set<String> arrays, List<String> positionNames) {
        this.checkpoint = checkpoint;
        this.arrays = arrays;
        SortedSet<String> groups = new TreeSet<>();
        for (String path : arrays) {
            for (int end = path.lastIndexOf('/'); end >= 0; end = path.lastIndexOf('/', end - 1)) {
                groups.add(path.substring(0, end));
            }
        }
        Set<String> taken = new HashSet<>();
        for (String group : groups) {
            Positions.find(checkpoint, arrays, group, positionNames)
                    .filter(found -> found.coordinates().stream().noneMatch(each -> taken.contains(each.array())))
                    .ifPresent(found -> {
                        found.coordinates().forEach(each -> taken.add(each.array()));
                        clouds.put(group, new Mesh.Cloud(found, cellsOf(found)));
                    });
        }
    }

    private Mesh.@Nullable Cells cellsOf(Positions positions) {
        for (String name : CELL_ARRAYS) {
            String path = positions.group() + "/" + name;
            long[] shape = arrays.contains(path) ? checkpoint.shape(path) : new long[0];
            if (shape.length == 2
                    && shape[0] > 0
                    && checkpoint.componentAxis(path).orElse(1) == 1
                    && !isReal(checkpoint.elementType(path))) {
                boolean isFlat = name.equals("quads")
                        || (!name.equals("tetrahedra")
                                && positions.coordinates().size() < 3);
                String kind = shape[1] == 2
                        ? "Polyline"
                        : shape[1] == 3
                                ? "Triangle"
                                : shape[1] == 4
                                        ? isFlat ? "Quadrilateral" : "Tetrahedron"
                                        : shape[1] == 8 && !isFlat ? "Hexahedron" : null;
                if (kind != null) {
                    return new Mesh.Cells(kind, path, checkpoint.elementType(path), shape[0], shape[1]);
                }
            }
        }
        return null;
    }

    private static boolean isReal(Class<?> type) {
        return type == double.class || type == float.class;
    }

    /** Whether any has more than one coordinate. */
    boolean fillSpace() {
        return clouds.values().stream()
                .anyMatch(cloud -> cloud.positions().coordinates().size() > 1);
    }

    boolean isCells(String path) {
        Mesh.Cloud cloud = clouds.get(path.substring(0, path.lastIndexOf('/')));
        return cloud != null && cloud.cells() != null && cloud.cells().array().equals(path);
    }

    /** The places that an array of rows could be on: those of its own group or table, or else the meshes of other groups. */
    List<Field> placesOf(String path, Quantity rows) {
        List<Mesh.Cloud> candidates = List.of();
        for (int end = path.lastIndexOf('/'); end >= 0 && candidates.isEmpty(); end = path.lastIndexOf('/', end - 1)) {
            candidates = Stream.ofNullable(clouds.get(path.substring(0, end))).toList();
        }
        boolean isOwn = !candidates.isEmpty();
        // An array of two axes in another group is a grid, unless one of them counts components.
        if (!isOwn
                && (rows.componentAxis() < 0 || checkpoint.componentAxis(path).isPresent())) {
            candidates = clouds.values().stream()
                    .filter(cloud -> cloud.cells() != null)
                    .toList();
        }
        OptionalInt componentAxis =
                rows.componentAxis() < 0 ? OptionalInt.empty() : OptionalInt.of(rows.componentAxis());
        List<Field> places = new ArrayList<>();
        for (Mesh.Cloud cloud : candidates) {
            boolean isPosition = cloud.positions().coordinates().contains(rows);
            if (cloud.positions().count() == rows.count()) {
                places.add(new Field(path, rows.type(), rows.shape(), componentAxis, cloud, false));
            }
            if (!isPosition && cloud.cells() != null && cloud.cells().count() == rows.count()) {
                places.add(new Field(path, rows.type(), rows.shape(), componentAxis, cloud, true));
            }
        }
        return places;
    }

    boolean hasGroup(String group) {
        return clouds.containsKey(group);
    }
}
