package dev.cairn.mapper.internal.table;

import dev.cairn.api.SchemaException;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.api.internal.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stored table as one load matches it with the classes of today. Paths are from the group of the object. */
public final class StoredColumns {
    final TableSpec spec;
    final Class<?> ownerType;
    final Supplier<Object> owner;
    final Set<String> notes;

    private final StoredGroup group;
    private final StoredTable table;
    private final List<Finding> findings;

    /** {@code owner} is asked only if a row refers to it. The load's notes and findings are added to. */
    public StoredColumns(
            TableSpec spec,
            StoredGroup group,
            StoredTable table,
            Class<?> ownerType,
            Supplier<Object> owner,
            Set<String> notes,
            List<Finding> findings) {
        this.spec = spec;
        this.group = group;
        this.table = table;
        this.ownerType = ownerType;
        this.owner = owner;
        this.notes = notes;
        this.findings = findings;
    }

    @Nullable
    ArrayDescription column(String path, String label) {
        Map<String, String> unreadable = group.unreadable();
        if (unreadable != null && unreadable.containsKey(path)) {
            throw refuse(path, label, "cannot be read: " + unreadable.get(path));
        }
        return table.columns().get(path);
    }

    /** The columns at and below a path. */
    Stream<ArrayDescription> columnsAt(String path) {
        return table.columns().entrySet().stream()
                .filter(column -> StoredTable.holds(path, column.getKey()))
                .map(Map.Entry::getValue);
    }

    /** The length of the columns at a path, without those of any items within them; 0 if there is none. */
    public long rowsAt(String path) {
        return table.columns().entrySet().stream()
                .filter(column -> StoredTable.holds(path, column.getKey()))
                .min(Comparator.comparingInt(column -> column.getKey().split("/", -1).length * 2
                        + (column.getKey().endsWith("/" + TableSpec.VALUES) ? 1 : 0)))
                .map(column -> column.getValue().shape()[0])
                .orElse(group.rowTotals().getOrDefault(path, 0L));
    }

    /** The names of the columns and groups just below a path, in a file that does not list them. */
    List<String> namesBelow(String path) {
        Map<String, String> unreadable = Objects.requireNonNullElse(group.unreadable(), Map.of());
        return Stream.concat(table.columns().keySet().stream(), unreadable.keySet().stream())
                .filter(column -> column.startsWith(path + "/") && !column.endsWith(StoredTable.NULLS))
                .map(column -> column.substring(path.length() + 1).split("/", -1)[0])
                .filter(name -> !name.equals(TableSpec.CLASS))
                .distinct()
                .toList();
    }

    /** A text or a list of them; null if the attribute is not there. */
    @Nullable
    List<String> texts(String path, String name) {
        Value value = table.attributes().get(path + "/" + name);
        return value == null
                ? null
                : (value instanceof Value.Sequence list ? list.items() : List.of(value))
                        .stream().map(each -> String.valueOf(each.toJava())).toList();
    }

    boolean isImported() {
        return group.isImported();
    }

    String subject(String path, String label) {
        return label + " (" + group.path() + "/" + path + ")";
    }

    SchemaException refuse(String path, String label, String predicate) {
        return new SchemaException(subject(path, label) + " " + predicate);
    }

    void slip(Slip slip, String path, String problem, String remedy) {
        findings.add(new Finding(slip, group.path() + "/" + path, problem, remedy));
    }
}
