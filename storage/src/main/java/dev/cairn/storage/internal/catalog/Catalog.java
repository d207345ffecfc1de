package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The schema of a checkpoint. It grows with the arrays and groups, and not with the pieces or chunks. */
public final class Catalog {
    private final List<StoredArray> arrays;
    private final Map<String, GroupEntry> groups;

    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<String, Map<String, ArrayDescription>> members = new HashMap<>();

    /** Arrays are numbered by their place in the list. */
    public Catalog(List<StoredArray> arrays, Map<String, GroupEntry> groups) {
        this.arrays = arrays;
        this.groups = groups;

        for (int number = 0; number < arrays.size(); number++) {
            ArrayDescription array = arrays.get(number).description();
            int slash = array.path().lastIndexOf('/');
            numbers.put(array.path(), number);
            members.computeIfAbsent(array.path().substring(0, slash), parent -> new LinkedHashMap<>())
                    .put(array.path().substring(slash + 1), array);
        }
    }

    /** Refuses an attribute that HDF5 cannot hold. */
    public static void checkAttribute(String name, Value value) {
        ObjectTree.check(name, value);
    }

    public List<StoredArray> arrays() {
        return arrays;
    }

    /** The number of the array at a path, or -1. */
    public int numberOf(String path) {
        return numbers.getOrDefault(path, -1);
    }

    /** The paths of the groups that objects were stored in. */
    public Set<String> groupPaths() {
        return groups.keySet();
    }

    public StoredGroup group(String path) {
        GroupEntry entry = groups.getOrDefault(path, GroupEntry.ABSENT);
        return new StoredGroup(
                path,
                entry.pieceCount(),
                entry.attributes(),
                members.getOrDefault(path, Map.of()),
                entry.nullArrays(),
                entry.perPiece(),
                entry.rowTotals(),
                null);
    }
}
