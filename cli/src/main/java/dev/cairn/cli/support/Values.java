package dev.cairn.cli.support;

import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of attributes, as a reader gives them. */
public final class Values {
    private static final int BRIEF_CHARS = 100;

    private Values() {}

    /** A list for a primitive array, and any other value as it is. */
    public static Object listed(Object value) {
        if (!value.getClass().isArray()) {
            return value;
        }
        return new AbstractList<Object>() {
            @Override
            public Object get(int index) {
                return Array.get(value, index);
            }

            @Override
            public int size() {
                return Array.getLength(value);
            }
        };
    }

    /** A value for one line: text is in quotes, and what is long is cut short. */
    public static String brief(@Nullable Object value) {
        String text = spell(value);
        if (text.length() <= BRIEF_CHARS) {
            return text;
        }
        String size = value != null && listed(value) instanceof List<?> list
                ? " (" + Text.count(list.size(), "value") + ")"
                : "";
        return text.substring(0, BRIEF_CHARS) + "..." + size;
    }

    private static String spell(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .limit(BRIEF_CHARS)
                    .map(member -> member.getKey() + ": " + spell(member.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value != null && listed(value) instanceof List<?> list) {
            return list.stream().limit(BRIEF_CHARS).map(Values::spell).collect(Collectors.joining(", ", "[", "]"));
        }
        return value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
    }
}
