package dev.cairn.cli.support;

import dev.cairn.api.CheckpointReader;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The paths in a file. */
public final class Tree {
    private final CheckpointReader reader;
    private final Set<String> arrays;
    private final Set<String> withAttributes = new HashSet<>(Set.of("/"));
    private final SortedSet<String> paths = new TreeSet<>(Set.of("/"));

    /** Collects the paths of an open file. */
    public Tree(CheckpointReader reader) {
        this.reader = reader;
        arrays = new HashSet<>(reader.arrays());
        withAttributes.addAll(arrays);
        withAttributes.addAll(reader.groups());
        // A checkpoint does not list the groups that only hold others, and a plain file does.
        Stream.concat(withAttributes.stream(), reader.unreadable().keySet().stream())
                .forEach(path -> {
                    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
                        paths.add(path.substring(0, end));
                    }
                });
        if (reader.isCheckpoint()) {
            // The groups of a table have attributes too.
            withAttributes.addAll(paths);
        }
    }

    /** Every group, array and unreadable object, and the root. */
    public SortedSet<String> paths() {
        return Collections.unmodifiableSortedSet(paths);
    }

    /** Whether a path is an array that can be read. */
    public boolean isArray(String path) {
        return arrays.contains(path);
    }

    /** Whether a path is that of a table. An object's own group may have an attribute named "key" too. */
    public boolean isTable(String path) {
        return attributes(path).get("key") instanceof String
                && (isArray(path)
                        || attributes(path).containsKey("declared")
                        || (isArray(path + "/start") && isArray(path + "/length")));
    }

    /** The attributes at one of the {@link #paths}. */
    public Map<String, Object> attributes(String path) {
        return withAttributes.contains(path) ? reader.attributes(path) : Map.of();
    }

    /** The names of the other attributes at one of the {@link #paths}, each with the reason. */
    public Map<String, String> unreadableAttributes(String path) {
        return withAttributes.contains(path) ? reader.unreadableAttributes(path) : Map.of();
    }

    /** How an attribute is named in a list of paths. */
    public static String attributeAt(String path, String name) {
        return path + "@" + name;
    }

    /** A path as a user gave it, with one slash before it and none after. */
    public static String normalise(String path) {
        return "/" + path.replaceAll("^/+|/+$", "");
    }

    /** Whether a path is {@code top}, which is normalised, or lies below it. */
    public static boolean isWithin(String path, String top) {
        return top.equals("/") || path.equals(top) || path.startsWith(top + "/");
    }
}
