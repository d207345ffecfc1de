package dev.cairn.storage.internal.catalog;

import dev.cairn.api.LayoutException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Names;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The named axes of a checkpoint's arrays, by the path that their scales have. netCDF wants names for all arrays of a
 * group or for none, so the others in such a group get made-up ones.
 */
public final class Dimensions {
    private static final int MAX_STEM_CHARS = 60;

    private record Dimension(long length, String firstUser) {}

    private final Map<String, ArrayDescription> arrays = new LinkedHashMap<>();
    private final Set<String> folders = new HashSet<>();
    private final Map<String, Dimension> dimensions = new LinkedHashMap<>();
    private final Map<String, List<String>> scalesOf = new LinkedHashMap<>();

    /** Throws a {@link LayoutException} for a path that would be two of an array, a group and an axis, and for axes that do not fit together. */
    public Dimensions(List<StoredArray> stored, Set<String> groups) {
        groups.forEach(group -> addFolders(group + "/"));
        stored.forEach(array -> addFolders(array.description().path()));
        for (StoredArray array : stored) {
            if (folders.contains(array.description().path())) {
                throw new LayoutException(
                        array.description().path() + " would be both an array and a group. Rename one of them");
            }
        }
        Set<String> named = stored.stream()
                .map(StoredArray::description)
                .filter(array -> !array.traits().axes().isEmpty())
                .map(array -> folderOf(array.path()))
                .collect(Collectors.toSet());
        stored.stream()
                .map(StoredArray::description)
                .filter(array -> !named.isEmpty() && named.contains(folderOf(array.path())))
                .forEach(array -> arrays.put(array.path(), array));
        for (ArrayDescription array : arrays.values()) {
            array.traits().axes().forEach(name -> addAxis(array, folderOf(array.path()) + name));
        }
        for (ArrayDescription array : arrays.values()) {
            if (array.traits().axes().isEmpty() && !dimensions.containsKey(array.path())) {
                IntStream.range(0, array.traits().folded(array.shape()).length)
                        .forEach(axis -> addAxis(array, madeUp(array.path(), axis)));
            }
        }
    }

    private void addFolders(String path) {
        int end = path.lastIndexOf('/');
        while (end > 0 && folders.add(path.substring(0, end))) {
            end = path.lastIndexOf('/', end - 1);
        }
    }

    private static String folderOf(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    private String madeUp(String array, int axis) {
        String name = array.substring(folderOf(array).length());
        String path =
                folderOf(array) + (name.length() > MAX_STEM_CHARS ? "dim" + dimensions.size() : name) + "_" + axis;
        while (arrays.containsKey(path) || dimensions.containsKey(path) || folders.contains(path)) {
            path += "_";
        }
        return path;
    }

    private void addAxis(ArrayDescription array, String scale) {
        List<String> scales = scalesOf.computeIfAbsent(array.path(), path -> new ArrayList<>());
        long length = array.shape()[scales.size()];
        scales.add(scale);
        Dimension known = dimensions.computeIfAbsent(scale, path -> new Dimension(length, array.path()));
        String name = scale.substring(folderOf(scale).length());
        if (known.length() != length) {
            throw new LayoutException("The axis " + Names.quote(name) + " has the length " + known.length() + " in "
                    + known.firstUser() + " and " + length + " in " + array.path() + ". Give them different names");
        }
        ArrayDescription namesake = arrays.get(scale);
        if (folders.contains(scale) || (namesake != null && !isCoordinate(namesake, name, length))) {
            throw new LayoutException("The axis " + Names.quote(name) + " of " + array.path() + " has the name of "
                    + scale + ", which is not a line of " + length + " coordinates along it. Rename one of them");
        }
    }

    private static boolean isCoordinate(ArrayDescription array, String axis, long length) {
        List<String> own = array.traits().axes();
        return Arrays.equals(array.traits().folded(array.shape()), new long[] {length})
                && (own.isEmpty() || own.equals(List.of(axis)));
    }

    /** Adds the scales to a tree that has the arrays. */
    public void addTo(ObjectTree objects) {
        dimensions.forEach((path, dimension) -> objects.scale(path, dimension.length()));
        scalesOf.forEach((path, scales) -> {
            if (!dimensions.containsKey(path)) {
                objects.attachScales(path, scales);
            }
        });
    }
}
