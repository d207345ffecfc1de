package dev.cairn.cli.diff;

import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Values;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the attributes at one path by value, with the tolerance of cells. */
record AttributeDifferences(String path, Tolerance tolerance) {
    /** For each attribute that differs, the first place in it that does. */
    Stream<Difference> between(Map<String, Object> a, Map<String, Object> b) {
        return names(a, b).flatMap(name -> find(name, a.get(name), b.get(name)).stream());
    }

    private static Stream<String> names(Map<?, ?> a, Map<?, ?> b) {
        return Stream.concat(a.keySet().stream(), b.keySet().stream())
                .map(String::valueOf)
                .distinct()
                .sorted();
    }

    private Optional<Difference> find(String name, @Nullable Object a, @Nullable Object b) {
        if (a instanceof Map<?, ?> left && b instanceof Map<?, ?> right) {
            return names(left, right)
                    .flatMap(key -> find(name + "." + key, left.get(key), right.get(key)).stream())
                    .findFirst();
        }
        if (a != null
                && b != null
                && Values.listed(a) instanceof List<?> left
                && Values.listed(b) instanceof List<?> right
                && left.size() == right.size()) {
            return IntStream.range(0, left.size())
                    .boxed()
                    .flatMap(i -> find(name + "[" + i + "]", left.get(i), right.get(i)).stream())
                    .findFirst();
        }
        if (areEqual(asNumber(a), asNumber(b))) {
            return Optional.empty();
        }
        return Optional.of(new Difference(
                path,
                "attribute",
                Json.object("name", name, "a", a, "b", b),
                List.of("attribute " + name + ": " + spell(a) + " vs " + spell(b))));
    }

    private boolean areEqual(@Nullable Object a, @Nullable Object b) {
        if (a instanceof Number left && b instanceof Number right) {
            return tolerance.gap(left, right) == 0;
        }
        return Objects.equals(a, b);
    }

    /** As in arrays, and as other programs store them, booleans and chars are integers. */
    private static @Nullable Object asNumber(@Nullable Object value) {
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return value instanceof Character c ? Integer.valueOf(c) : value;
    }

    /** A float is spelled as the double that it was compared as, or 0.1 would seem to differ from 0.1. */
    private static String spell(@Nullable Object value) {
        return value == null ? "absent" : Values.brief(value instanceof Float real ? Double.valueOf(real) : value);
    }
}
