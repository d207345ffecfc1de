package dev.cairn.cli.support;

import dev.cairn.api.Checkpoint;
import java.io.PrintWriter;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes JSON on one line, in ASCII. NaN and the infinities, which JSON lacks, become the strings {@code "NaN"},
 * {@code "Infinity"} and {@code "-Infinity"}.
 */
public final class Json {
    private Json() {}

    /** An object that keeps its order, from names and values in turn. */
    public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
        }
        return object;
    }

    /** What a checkpoint says about itself. */
    public static Map<String, @Nullable Object> of(Checkpoint checkpoint) {
        return object(
                "sequence",
                checkpoint.sequence(),
                "committedAt",
                checkpoint.committedAt(),
                "ranks",
                checkpoint.rankCount(),
                "parts",
                checkpoint.partCount(),
                "parent",
                checkpoint.parent().stream().boxed().findFirst().orElse(null),
                "tags",
                checkpoint.tags());
    }

    /** Writes maps as objects; iterables, arrays and (lazily) streams as arrays; and what JSON has no form for as a string. */
    public static void write(PrintWriter out, @Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            sequence(out, '{', map.entrySet().iterator(), '}');
        } else if (value instanceof Map.Entry<?, ?> member) {
            string(out, String.valueOf(member.getKey()));
            out.print(':');
            write(out, member.getValue());
        } else if (value instanceof Collection<?> items) {
            sequence(out, '[', items.iterator(), ']');
        } else if (value instanceof Stream<?> items) {
            sequence(out, '[', items.iterator(), ']');
        } else if (value != null && value.getClass().isArray()) {
            write(out, IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)));
        } else if (value == null
                || value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            out.print(value);
        } else {
            string(out, value.toString());
        }
    }

    private static void sequence(PrintWriter out, char open, Iterator<?> items, char close) {
        out.print(open);
        while (items.hasNext()) {
            write(out, items.next());
            out.print(items.hasNext() ? "," : "");
        }
        out.print(close);
    }

    private static void string(PrintWriter out, String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~') {
                quoted.append(Text.escape(c));
            } else {
                quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        out.print(quoted.append('"'));
    }
}
