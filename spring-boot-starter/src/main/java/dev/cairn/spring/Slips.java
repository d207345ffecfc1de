package dev.cairn.spring;

import dev.cairn.api.Slip;
import dev.cairn.session.Cairn;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What {@code cairn.strict} and {@code cairn.allow} say, for the builder and for the starter's own checks. */
record Slips(boolean strict, Map<Slip, List<String>> allowed) {
    private static final List<String> EVERYWHERE = List.of("everywhere", "/");

    void applyTo(Cairn.Builder builder) {
        if (strict) {
            builder.strict();
        }
        allowed.forEach((slip, paths) -> paths.forEach(path -> {
            if (EVERYWHERE.contains(path)) {
                builder.allow(slip);
            } else if (path.startsWith("/")) {
                builder.allow(slip, path);
            } else {
                // The builder would take "true" or "all" for the name of a group.
                throw new IllegalArgumentException(
                        "\"" + path + "\" is not a path for " + slip + "; begin it with /, or write everywhere");
            }
        }));
    }

    boolean allowsEverywhere(Slip slip) {
        return allowed.getOrDefault(slip, List.of()).stream().anyMatch(EVERYWHERE::contains);
    }

    boolean allows(Slip slip, String path) {
        return allowsEverywhere(slip)
                || allowed.getOrDefault(slip, List.of()).stream().anyMatch(pattern -> covers(pattern, path));
    }

    private static boolean covers(String pattern, String path) {
        String[] wanted = pattern.split("/", -1);
        String[] names = path.split("/", -1);
        return wanted.length <= names.length
                && IntStream.range(0, wanted.length).allMatch(i -> wanted[i].equals("*") || wanted[i].equals(names[i]));
    }
}
