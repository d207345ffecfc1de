package dev.cairn.cli.support;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of text in aligned columns. */
public final class Table {
    /** A longer cell shifts the rest of its own row, and no other. */
    private static final int MAX_WIDTH = 60;

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    /** Starts a table with these headings. */
    public Table(String... headings) {
        this.headings = List.of(headings);
        rows.add(this.headings);
    }

    /** Adds a row, with a cell for each heading. */
    public void add(Object... cells) {
        rows.add(Stream.of(cells).map(cell -> Text.safe(cell.toString())).toList());
    }

    /** Prints the table, without the columns that are empty. */
    public void print(Terminal terminal) {
        int[] widths = new int[headings.size()];
        for (List<String> row : rows.subList(1, rows.size())) {
            for (int column = 0; column < widths.length; column++) {
                if (!row.get(column).isEmpty()) {
                    int needed = Math.max(
                            row.get(column).length(), headings.get(column).length());
                    widths[column] = Math.max(widths[column], Math.min(needed, MAX_WIDTH));
                }
            }
        }
        for (List<String> row : rows) {
            terminal.line(IntStream.range(0, widths.length)
                    .filter(column -> widths[column] > 0)
                    .mapToObj(column -> String.format("%-" + widths[column] + "s", row.get(column)))
                    .collect(Collectors.joining("  "))
                    .stripTrailing());
        }
    }
}
