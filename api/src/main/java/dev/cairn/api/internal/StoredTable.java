package dev.cairn.api.internal;

import java.util.Map;

/** The arrays and attributes at and below a table, by their paths from the group of its object. */
public record StoredTable(Map<String, ArrayDescription> columns, Map<String, Value> attributes) {
    /** The attribute that marks a table. It has the name of the key column, or is empty. */
    public static final String KEY = "key";

    /** Ends the name of the column that says where the values of its namesake are null. */
    public static final String NULLS = ".null";

    /** Whether a path is that of a table, or lies in it. */
    public static boolean holds(String table, String path) {
        return path.startsWith(table)
                && (path.length() == table.length()
                        || path.charAt(table.length()) == '/'
                        || path.equals(table + NULLS));
    }
}
