package dev.cairn.storage.internal.imports;

import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.foreign.Records;
import dev.cairn.storage.internal.foreign.Tiled;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arrays of a file by the names that its users know, which include the fields of compound datasets. */
final class Variables {
    /** netCDF stores a variable under this prefix if an axis that it does not describe has its name. */
    private static final String INNER_PREFIX = "/_nc4_non_coord_";

    private static final String NO_COORDINATES = "This is a netCDF dimension but not a netCDF variable";

    /**
     * An array.
     *
     * @param dataset the path of the dataset that has its attributes; null for a field
     */
    record Variable(
            String name, Supplier<Tiled> cells, @Nullable String dataset) {}

    final ForeignFile file;
    final Path path;

    /** The datasets of numbers, by their outer names. */
    final NavigableMap<String, Variable> plain = new TreeMap<>();

    final NavigableMap<String, String> unreadable;
    private final NavigableMap<String, Variable> fields = new TreeMap<>();
    private final Set<String> opened = new HashSet<>();
    private final boolean isNetcdf;
    private final Map<Long, Long> dimensions = new HashMap<>();

    Variables(ForeignFile file, Path path) {
        this.file = file;
        this.path = path;
        unreadable = new TreeMap<>(file.unreadable());
        isNetcdf = file.attributes("/").containsKey("_NCProperties");
        List<String> datasets = file.arrays().stream()
                .filter(name -> ImportSource.isUsers(name) && !isBareAxis(name))
                .toList();
        Set<String> taken = new HashSet<>(datasets);
        for (String dataset : datasets) {
            String outer = outerName(dataset);
            String name = taken.contains(outer) ? dataset : outer;
            plain.put(name, new Variable(name, () -> file.array(dataset), dataset));
        }
    }

    static String outerName(String path) {
        int slash = path.lastIndexOf('/');
        return slash >= 0 && path.startsWith(INNER_PREFIX, slash)
                ? path.substring(0, slash + 1) + path.substring(slash + INNER_PREFIX.length())
                : path;
    }

    /** netCDF and Cairn give an axis without coordinates a dataset that holds nothing, and that would read as zeros. */
    private boolean isBareAxis(String name) {
        return file.array(name).shape().length == 1
                && text(file.attributes(name).get("NAME")).startsWith(NO_COORDINATES);
    }

    /** Empty for what is no text. netCDF stores some texts as a list of one. */
    static String text(@Nullable Value value) {
        Value only = value instanceof Value.Sequence list && list.items().size() == 1
                ? list.items().get(0)
                : value;
        return only instanceof Value.Text text ? text.text() : "";
    }

    /** The array at a path, if any. */
    @Nullable
    Variable at(String name) {
        for (int end = name.length(); end > 0; end = name.lastIndexOf('/', end - 1)) {
            openRecords(name.substring(0, end));
        }
        return plain.getOrDefault(name, fields.get(name));
    }

    /** The arrays below a path. */
    List<Variable> below(String name) {
        at(name);
        List.copyOf(below(unreadable, name).keySet()).forEach(this::openRecords);
        return Stream.of(plain, fields)
                .flatMap(each -> below(each, name).values().stream())
                .toList();
    }

    static <V> SortedMap<String, V> below(NavigableMap<String, V> all, String name) {
        return all.subMap(name + "/", name + (char) ('/' + 1));
    }

    private void openRecords(String name) {
        Variable pair = plain.get(name);
        boolean isCandidate = unreadable.containsKey(name)
                || (pair != null && pair.cells().get().folded() == 2);
        Records records = isCandidate && opened.add(name) ? file.records(name) : null;
        if (records != null && !records.fields().isEmpty()) {
            unreadable.remove(name);
            records.fields()
                    .forEach((field, cells) -> fields.put(name + field, new Variable(name + field, () -> cells, null)));
            records.unreadable().forEach((field, reason) -> unreadable.put(name + field, reason));
        }
    }

    /** Why a path, or what it leads through, cannot be read; null if nothing is known against it. */
    @Nullable
    String reasonAgainst(String name) {
        for (int end = name.length(); end > 0; end = name.lastIndexOf('/', end - 1)) {
            if (unreadable.containsKey(name.substring(0, end))) {
                return unreadable.get(name.substring(0, end));
            }
        }
        return null;
    }

    /** The shape as netCDF sees it: an unlimited axis is as long as in the variable that was written furthest. */
    long[] fullShapeOf(Variable variable) {
        long[] shape = variable.cells().get().grid().array().shape().clone();
        if (isNetcdf && variable.dataset() != null) {
            if (dimensions.isEmpty()) {
                file.arrays().forEach(this::addDimensions);
            }
            long[] scales = file.scalesOf(variable.dataset());
            for (int axis = 0; axis < scales.length; axis++) {
                shape[axis] = scales[axis] < 0 ? shape[axis] : dimensions.getOrDefault(scales[axis], shape[axis]);
            }
        }
        return shape;
    }

    private void addDimensions(String dataset) {
        long[] scales = file.scalesOf(dataset);
        long[] shape = file.array(dataset).shape();
        for (int axis = 0; axis < scales.length; axis++) {
            dimensions.merge(scales[axis], shape[axis], Math::max);
        }
    }

    Conventions conventionsOf(Variable variable) {
        return variable.dataset() == null
                ? Conventions.none(
                        variable.name(), variable.cells().get().grid().type())
                : Conventions.of(file, variable.dataset(), isNetcdf);
    }

    String unitsOf(Variable variable) {
        return variable.dataset() == null
                ? ""
                : text(file.attributes(variable.dataset()).get("units"));
    }
}
