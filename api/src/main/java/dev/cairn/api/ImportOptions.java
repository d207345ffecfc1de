package dev.cairn.api;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says where the members of the managed objects are in a file from another program, and which part of each dataset they take.
 *
 * <pre>{@code
 * session.importFrom(file, ImportOptions.defaults().map("ocean/temperature", "/sst").step(-1));
 * }</pre>
 *
 * <p>Options are immutable, so each method returns new ones. All calls are local, and all ranks must give equal options.
 */
public final class ImportOptions {
    private static final ImportOptions DEFAULTS =
            new ImportOptions(Map.of(), Map.of(), Map.of(), OptionalLong.empty(), OptionalDouble.empty(), true);

    private final Map<String, String> sources;
    private final Map<String, String> axisNames;
    private final Map<String, Long> indices;
    private final OptionalLong step;
    private final OptionalDouble missing;
    private final boolean decodes;

    private ImportOptions(
            Map<String, String> sources,
            Map<String, String> axisNames,
            Map<String, Long> indices,
            OptionalLong step,
            OptionalDouble missing,
            boolean decodes) {
        this.sources = sources;
        this.axisNames = axisNames;
        this.indices = indices;
        this.step = step;
        this.missing = missing;
        this.decodes = decodes;
    }

    /** Looks for each member at the path that a commit would give it, and decodes the conventions of netCDF and CF. */
    public static ImportOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Fills a member, or all that lies in a group or a table, from another path. The longest path that fits a member counts.
     *
     * @param member its path in a checkpoint, such as {@code "ocean/temperature"} or {@code "ocean"}
     * @param source a dataset, a group, a field of a compound dataset, or an attribute, as {@code "/group/name"}
     */
    public ImportOptions map(String member, String source) {
        return new ImportOptions(
                with(sources, absolute(member), absolute(source)), axisNames, indices, step, missing, decodes);
    }

    /** Takes one index of the time axis of each dataset that has one. The first is 0, and the last is -1. */
    public ImportOptions step(long index) {
        return new ImportOptions(sources, axisNames, indices, OptionalLong.of(index), missing, decodes);
    }

    /** Takes one index of an axis that the file names, such as {@code "level"}. A negative index counts from the end. */
    public ImportOptions at(String axis, long index) {
        return new ImportOptions(sources, axisNames, with(indices, axis, index), step, missing, decodes);
    }

    /** Says that the axis which {@code @Axes} calls {@code name} has another name in the file. */
    public ImportOptions axis(String name, String nameInFile) {
        return new ImportOptions(sources, with(axisNames, name, nameInFile), indices, step, missing, decodes);
    }

    /** Gives this value to the cells that the file marks as missing. Otherwise they become NaN, or fail an integer member. */
    public ImportOptions missingAs(double value) {
        return new ImportOptions(sources, axisNames, indices, step, OptionalDouble.of(value), decodes);
    }

    /** Takes the numbers as they are stored, without a scale, an offset or marks of missing cells. */
    public ImportOptions raw() {
        return new ImportOptions(sources, axisNames, indices, step, missing, false);
    }

    /** What {@link #map} was given, as absolute paths. The root is the empty path. */
    public Map<String, String> sources() {
        return sources;
    }

    /** What {@link #axis} was given. */
    public Map<String, String> axisNames() {
        return axisNames;
    }

    /** What {@link #at} was given. */
    public Map<String, Long> indices() {
        return indices;
    }

    /** What {@link #step} was given. */
    public OptionalLong stepIndex() {
        return step;
    }

    /** What {@link #missingAs} was given. */
    public OptionalDouble missingValue() {
        return missing;
    }

    /** False after {@link #raw}. */
    public boolean decodes() {
        return decodes;
    }

    private static String absolute(String path) {
        return Stream.of(path.split("/", -1))
                .filter(name -> !name.isEmpty())
                .map(name -> "/" + name)
                .collect(Collectors.joining());
    }

    private static <V> Map<String, V> with(Map<String, V> entries, String key, V value) {
        Map<String, V> more = new TreeMap<>(entries);
        more.put(key, Objects.requireNonNull(value));
        return Collections.unmodifiableMap(more);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ImportOptions options && toString().equals(options.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return "ImportOptions[map=" + sources + ", axis=" + axisNames + ", at=" + indices
                + (step.isPresent() ? ", step=" + step.getAsLong() : "")
                + (missing.isPresent() ? ", missingAs=" + missing.getAsDouble() : "") + (decodes ? "]" : ", raw]");
    }
}
