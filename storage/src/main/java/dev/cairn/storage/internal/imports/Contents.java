package dev.cairn.storage.internal.imports;

import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.Value;
import dev.cairn.storage.internal.foreign.ForeignFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a file from elsewhere gives to an import or a reader, by the paths at which they look for it. */
public abstract class Contents {
    final Variables variables;
    final SortedMap<String, ArrayView> arrays = new TreeMap<>();
    final NavigableSet<String> folders = new TreeSet<>();
    final Map<String, String> unreadable = new TreeMap<>();
    final Set<String> notes = new TreeSet<>();

    Contents(ForeignFile file, Path path) {
        variables = new Variables(file, path);
    }

    /** Sentences on what was not applied or was assumed, which are the same on all ranks. */
    public Set<String> notes() {
        return notes;
    }

    /** Of one of the folders. */
    abstract Map<String, Value> attributes(String folder);

    abstract Map<String, String> unreadableAttributes(String folder);

    /** The units that a load is to compare with the member's. */
    String unitsOf(ArrayView array) {
        return variables.unitsOf(array.variable);
    }

    /** Is shown each tile that has been read. */
    void inspect(ArrayView array, long tile, Slab cells) {}

    List<Finding> findings() {
        return List.of();
    }
}
