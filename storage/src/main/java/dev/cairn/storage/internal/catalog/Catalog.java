package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.hdf5.ObjectTree;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The schema of a checkpoint. It grows with the arrays and groups, and not with the pieces or chunks. */
public final class Catalog {
    private final List<StoredArray> arrays;
    private final Map<String, GroupEntry> groups;

    private final Map<String, StoredGroup> described = new HashMap<>();
    private final NavigableMap<String, ArrayDescription> sorted = new TreeMap<>();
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
        ObjectTree.check(name.substring(name.lastIndexOf('/') + 1), value.listed());
    }

    public Map<String, GroupEntry> groups() {
        return groups;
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

    public synchronized StoredGroup group(String path) {
        return described.computeIfAbsent(path, this::describe);
    }

    private StoredGroup describe(String path) {
        GroupEntry entry = groups.getOrDefault(path, GroupEntry.ABSENT);
        Set<String> tables = entry.tables();
        Map<String, Value> attributes = entry.attributes();
        Map<String, ArrayDescription> own = members.getOrDefault(path, Map.of());
        if (!tables.isEmpty()) {
            attributes = new LinkedHashMap<>(attributes);
            attributes.keySet().removeIf(name -> name.contains("/"));
            own = new LinkedHashMap<>(own);
            own.values().removeIf(array -> array.traits().form().isColumn());
        }
        return new StoredGroup(
                path,
                entry.pieceCount(),
                attributes,
                own,
                entry.nullArrays(),
                entry.perPiece(),
                entry.rowTotals(),
                tables,
                name -> new StoredTable(columns(path, name), entry.attributes()),
                null);
    }

    private synchronized NavigableMap<String, ArrayDescription> sorted() {
        if (sorted.isEmpty()) {
            arrays.forEach(array -> sorted.put(array.description().path(), array.description()));
        }
        return sorted;
    }

    /** Whether any array or group lies below a path. */
    public boolean hasBelow(String path) {
        String next = sorted().ceilingKey(path + "/");
        return (next != null && next.startsWith(path + "/"))
                || groups.keySet().stream().anyMatch(group -> group.startsWith(path + "/"));
    }

    /** The arrays at and below a name in a group, by their paths from the group. */
    public Map<String, ArrayDescription> columns(String group, String name) {
        String table = group + "/" + name;
        Map<String, ArrayDescription> columns = new LinkedHashMap<>();
        sorted().subMap(table, table + (char) ('/' + 1)).forEach((path, array) -> {
            if (StoredTable.holds(table, path)) {
                columns.put(path.substring(group.length() + 1), array);
            }
        });
        return columns;
    }

    /** The path of the member that an array belongs to: its table, or else itself. */
    public String memberOf(ArrayDescription array) {
        String path = array.path();
        for (int end = path.lastIndexOf('/');
                array.traits().form().isColumn() && end >= 0;
                end = path.lastIndexOf('/', end - 1)) {
            String group = path.substring(0, end);
            for (String table : groups.containsKey(group) ? group(group).tables() : Set.<String>of()) {
                if (StoredTable.holds(group + "/" + table, path)) {
                    return group + "/" + table;
                }
            }
        }
        return path;
    }

    /** The attributes of a table, or of a group within one. */
    public Map<String, Value> attributesInTable(String path) {
        Map<String, Value> found = new LinkedHashMap<>();
        for (int end = path.lastIndexOf('/'); end >= 0; end = path.lastIndexOf('/', end - 1)) {
            String prefix = path.substring(end + 1) + "/";
            groups.getOrDefault(path.substring(0, end), GroupEntry.ABSENT)
                    .attributes()
                    .forEach((name, value) -> {
                        if (name.startsWith(prefix) && name.indexOf('/', prefix.length()) < 0) {
                            found.put(name.substring(prefix.length()), value);
                        }
                    });
        }
        return found;
    }
}
