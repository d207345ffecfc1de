package dev.cairn.storage.internal.imports;

import dev.cairn.api.ImportOptions;
import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.Wanted;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.foreign.ForeignFile;
import dev.cairn.storage.internal.foreign.Records;
import dev.cairn.storage.internal.foreign.Tiled;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the members of all ranks want of a file: at their paths, with their axes and their types. */
public final class MemberContents extends Contents {
    private static final int MAX_VALUE_CELLS = 1 << 16;
    private static final int NAMED_PATHS = 8;

    private final ImportOptions options;
    private final NavigableMap<String, Wanted> wanted;
    private final Set<String> groups;
    private final Map<String, Map<String, Value>> attributes = new HashMap<>();
    private final Set<String> withUnits = new HashSet<>();
    private final Set<String> axisNames = new TreeSet<>();
    private boolean takesStep;

    /** Throws a {@link SchemaException} for an option that names nothing. */
    public MemberContents(ForeignFile file, Path path, ImportOptions options, Map<String, Wanted> wanted) {
        super(file, path);
        this.options = options;
        this.wanted = new TreeMap<>(wanted);
        groups = new HashSet<>(file.groups());
        groups.add("");
        options.sources().forEach(this::checkSource);
        for (Wanted each : this.wanted.values()) {
            switch (each.kind()) {
                case ARRAY -> addArray(each.path(), each);
                case TABLE -> addTable(each);
                case VALUE -> addValue(each);
                case COLUMN -> {}
            }
        }
        // A member that cannot be read may be the one that an option is for, and the load names it.
        if (unreadable.isEmpty() && !arrays.isEmpty()) {
            checkAxes();
        }
    }

    private void checkAxes() {
        axisNames.remove("");
        String theirs = ". Their named axes are " + axisNames + "; correct the options";
        for (String axis : options.axisNames().keySet()) {
            if (wanted.values().stream().noneMatch(each -> each.axes().contains(axis))) {
                throw new SchemaException("No member has the axis " + Names.quote(axis)
                        + " in its @Axes. Name the axes there, and give ImportOptions.axis your own name first");
            }
        }
        for (String axis : Stream.concat(options.indices().keySet().stream(), options.axisNames().values().stream())
                .toList()) {
            if (!axisNames.contains(axis)) {
                throw new SchemaException("No dataset that is imported from " + variables.path + " has the axis "
                        + Names.quote(axis) + theirs);
            }
        }
        if (options.stepIndex().isPresent() && !takesStep) {
            throw new SchemaException("No dataset that is imported from " + variables.path
                    + " has a time axis left for the step" + theirs);
        }
    }

    private void checkSource(String member, String source) {
        Wanted parent = wanted.get(parentOf(member));
        boolean isMember = !Variables.below(wanted, member).isEmpty()
                || wanted.containsKey(member)
                || (parent != null && parent.kind() == Wanted.Kind.COLUMN);
        if (!isMember) {
            throw new SchemaException(
                    "The options map " + member + ", which is no member or group of a managed object. The members are "
                            + some(wanted.keySet()) + "; correct the path, or persist the object before the import");
        }
        if (!groups.contains(source)
                && variables.at(source) == null
                && variables.below(source).isEmpty()
                && variables.reasonAgainst(source) == null
                && !attributesAt(parentOf(source)).containsKey(nameOf(source))
                && !unreadableAt(parentOf(source)).containsKey(nameOf(source))) {
            throw new SchemaException("The options fill " + member + " from " + source + ", but " + variables.path
                    + " has nothing there. Its arrays are " + some(variables.plain.keySet())
                    + "; \"cairn show\" lists all");
        }
    }

    private static String some(Set<String> paths) {
        return paths.stream().limit(NAMED_PATHS).toList() + (paths.size() > NAMED_PATHS ? " and more" : "");
    }

    private static String parentOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    private static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private String sourceOf(String path) {
        for (int end = path.length(); end >= 0; end = path.lastIndexOf('/', end - 1)) {
            String source = options.sources().get(path.substring(0, end));
            if (source != null) {
                return source + path.substring(end);
            }
        }
        return path;
    }

    private Map<String, Value> attributesAt(String source) {
        String owner = ownerOfAttributes(source);
        return owner == null ? Map.of() : variables.file.attributes(owner);
    }

    private Map<String, String> unreadableAt(String source) {
        String owner = ownerOfAttributes(source);
        return owner == null ? Map.of() : variables.file.unreadableAttributes(owner);
    }

    private @Nullable String ownerOfAttributes(String source) {
        Variables.Variable variable = variables.plain.get(source);
        return groups.contains(source) ? source.isEmpty() ? "/" : source : variable == null ? null : variable.dataset();
    }

    private void addArray(String path, Wanted form) {
        String source = sourceOf(path);
        Variables.Variable variable = variables.at(source);
        try {
            if (variable != null) {
                arrays.put(path, view(path, variable, form));
            } else if (variables.reasonAgainst(source) != null) {
                throw new Unclear(Objects.requireNonNull(variables.reasonAgainst(source)));
            } else if (form.kind() == Wanted.Kind.ARRAY
                    && !variables.below(source).isEmpty()) {
                throw new Unclear("it is a group or a compound dataset; declare a @Table, or name one of "
                        + variables.below(source).stream()
                                .limit(NAMED_PATHS)
                                .map(Variables.Variable::name)
                                .toList() + " with ImportOptions.map");
            }
        } catch (Unclear e) {
            refuse(path, e.reason);
        }
    }

    private void refuse(String path, String reason) {
        unreadable.put(
                path, sourceOf(path).equals(path) ? reason : "it is mapped to " + sourceOf(path) + ", and " + reason);
    }

    private ArrayView view(String path, Variables.Variable variable, Wanted form) {
        Tiled cells = variable.cells().get();
        axisNames.addAll(cells.axes());
        AxisChoice axes = AxisChoice.of(cells, variables.fullShapeOf(variable), form, options);
        takesStep |= axes.takesStep();
        if (!axes.doubt().isEmpty()) {
            notes.add(variable.name() + " " + axes.doubt() + ".");
        }
        ElementType stored = cells.grid().type();
        Conventions meant =
                options.decodes() ? variables.conventionsOf(variable) : Conventions.none(variable.name(), stored);
        notes.addAll(meant.notes);
        if (form.hasUnits()) {
            withUnits.add(path);
            if (variable.dataset() != null
                    && variables.file.unreadableAttributes(variable.dataset()).containsKey("units")) {
                notes.add("The units of " + variable.name()
                        + " cannot be read, so they were not compared with the member's.");
            }
        }
        boolean isText = cells.folded() > 0 && !stored.isFloating();
        ElementType type = form.type() == null || isText ? meant.type() : form.type();
        boolean changes = type != stored || meant.changesNumbers() || meant.mayLackCells();
        return new ArrayView(
                path,
                variables.path,
                variable,
                axes,
                changes ? new Decoding(meant, type, options.missingValue()) : null);
    }

    private void addTable(Wanted table) {
        String path = table.path();
        String source = sourceOf(path);
        Set<String> columns = new TreeSet<>(List.of(path, path + StoredTable.NULLS));
        // A group of another program may have more in it than the table's columns.
        boolean takesAll = attributesAt(source).containsKey(StoredTable.KEY)
                || Variables.below(wanted, path).isEmpty();
        Stream.concat(
                        variables.below(source).stream().map(Variables.Variable::name),
                        Variables.below(variables.unreadable, source).keySet().stream())
                .map(name -> name.substring(source.length()))
                .filter(rest -> takesAll || wanted.containsKey(path + "/" + rest.split("/", -1)[1]))
                .forEach(rest -> columns.add(path + rest));
        options.sources().keySet().stream()
                .filter(member -> member.startsWith(path + "/"))
                .forEach(columns::add);
        if (columns.size() > 2 && !Variables.below(wanted, path).isEmpty()) {
            // Complex numbers can be had whole or as two fields.
            columns.remove(path);
        }
        columns.forEach(column -> addArray(column, wanted.getOrDefault(column, table)));
        for (String group : takesAll ? groups : Set.<String>of()) {
            if (StoredTable.holds(source, group)) {
                folders.add(path + group.substring(source.length()));
                attributes.put(path + group.substring(source.length()), attributesAt(group));
            }
        }
    }

    private void addValue(Wanted form) {
        String source = sourceOf(form.path());
        Value value = attributesAt(parentOf(source)).get(nameOf(source));
        String reason = unreadableAt(parentOf(source)).get(nameOf(source));
        try {
            value = value != null || reason != null ? value : valueOfDataset(source, form);
        } catch (Unclear e) {
            reason = e.reason;
        }
        String folder = parentOf(form.path()).isEmpty() ? "/" : parentOf(form.path());
        if (value != null) {
            folders.add(folder);
            attributes.computeIfAbsent(folder, name -> new HashMap<>()).put(nameOf(form.path()), value);
        } else if (reason != null) {
            refuse(form.path(), reason);
        }
    }

    private @Nullable Value valueOfDataset(String source, Wanted form) {
        Variables.Variable variable = variables.at(source);
        if (variable == null || variable.cells().get().folded() > 0) {
            Records records = variables.file.records(source);
            String reason = variables.reasonAgainst(source);
            if (records == null && reason != null) {
                throw new Unclear(reason);
            }
            return records == null ? null : records.value();
        }
        ArrayView view = view(form.path(), variable, form);
        long[] shape = view.grid.array().shape();
        long count = Strided.product(shape);
        if (count > MAX_VALUE_CELLS
                || LongStream.of(shape).filter(length -> length != 1).count() > 1) {
            throw new Unclear(
                    "it has the shape " + Arrays.toString(shape) + ", and an attribute takes a line of at most "
                            + MAX_VALUE_CELLS + " numbers; declare a @FieldArray");
        }
        byte[] bytes = new byte[(int) count * view.grid.type().bytes()];
        SlabPool pool = new SlabPool();
        try {
            Slab cells = pool.take(view.grid.cellBytes());
            for (int tile = 0, at = 0; at < bytes.length; tile++, at += view.grid.cellBytes()) {
                view.read(tile, cells, pool);
                cells.slice(0, view.grid.cellBytes())
                        .get(bytes, at, Math.min(view.grid.cellBytes(), bytes.length - at));
            }
            pool.give(cells);
        } finally {
            pool.close();
        }
        return new Value.Numbers(view.grid.type(), bytes);
    }

    /** A member that declares no units takes any. */
    @Override
    String unitsOf(ArrayView array) {
        return withUnits.contains(array.grid.array().path()) ? super.unitsOf(array) : "";
    }

    @Override
    Map<String, Value> attributes(String folder) {
        return attributes.getOrDefault(folder, Map.of());
    }

    @Override
    Map<String, String> unreadableAttributes(String folder) {
        return Map.of();
    }
}
