package dev.cairn.cli.series;

import dev.cairn.cli.support.CommandFailure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Keeps the arrays at or below some paths; with no path, all. */
final class ArrayFilter {
    private final List<String> paths;
    private final Set<String> unmatched;

    ArrayFilter(List<String> given) {
        paths = given.stream()
                .map(path -> (path.startsWith("/") ? path : "/" + path).replaceFirst("/$", ""))
                .toList();
        unmatched = new LinkedHashSet<>(paths);
    }

    List<String> apply(List<String> arrays) {
        unmatched.removeIf(path -> arrays.stream().anyMatch(array -> covers(path, array)));
        return arrays.stream()
                .filter(array -> paths.isEmpty() || paths.stream().anyMatch(path -> covers(path, array)))
                .toList();
    }

    private static boolean covers(String path, String array) {
        return array.equals(path) || array.startsWith(path + "/");
    }

    /** Refuses a path under which there was never an array. */
    void requireMatches() {
        if (!unmatched.isEmpty()) {
            throw new CommandFailure("No checkpoint has an array at or below " + String.join(" or ", unmatched)
                    + ". 'cairn show' lists the arrays");
        }
    }
}
