package dev.cairn.cli.diff;

import dev.cairn.api.Block;
import dev.cairn.api.CellType;
import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Text;
import dev.cairn.cli.support.Tree;
import dev.cairn.cli.support.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a table row by row, whatever order its rows have by their key, wherever its ragged items lie, and however its
 * texts are padded. It holds one column of each file at a time.
 */
final class TableComparison {
    private static final int CELLS_AT_ONCE = 1 << 20;

    /** The positions in the two files of rows, or items, that belong together. {@code row} gives the row in A of each pair. */
    private record Pairs(int[] inA, int[] inB, IntUnaryOperator row) {}

    final List<String> columns;

    private final String table;
    private final String key;
    private final Side a;
    private final Side b;
    private final Tolerance tolerance;
    private final List<Difference> differences = new ArrayList<>();
    private @Nullable Column keys;

    private TableComparison(String table, String key, List<String> columns, Side a, Side b, Tolerance tolerance) {
        this.table = table;
        this.key = key;
        this.columns = columns;
        this.a = a;
        this.b = b;
        this.tolerance = tolerance;
    }

    /** Null unless a table lies at the path, some of whose columns are among the arrays and need more than a comparison by position. */
    static @Nullable TableComparison at(String path, Side a, Side b, Tolerance tolerance, NavigableSet<String> arrays) {
        List<String> columns = arrays.subSet(path, path + (char) ('/' + 1)).stream()
                .filter(array -> Tree.isWithin(array, path) || array.equals(path + ".null"))
                .toList();
        if (columns.isEmpty() || !(a.tree.attributes(path).get("key") instanceof String key) || !a.tree.isTable(path)) {
            return null;
        }
        boolean keyed = !key.isEmpty() && a.tree.isArray(path + "/" + key) && b.tree.isArray(path + "/" + key);
        TableComparison table = new TableComparison(path, keyed ? key : "", columns, a, b, tolerance);
        return keyed
                        || columns.stream()
                                .anyMatch(column -> table.raggedAbove(column, path) != null
                                        || a.reader.cellType(column) == CellType.TEXT)
                ? table
                : null;
    }

    /** The outermost ragged column at or below {@code top} that a path lies in. */
    private @Nullable String raggedAbove(String path, String top) {
        for (int end = top.length(); end > 0 && end < path.length(); end = path.indexOf('/', end + 1)) {
            String group = path.substring(0, end);
            if (Stream.of(a, b)
                    .allMatch(side -> side.tree.isArray(group + "/start")
                            && side.tree.isArray(group + "/length")
                            && !side.tree.attributes(group).containsKey("declared"))) {
                return path.charAt(end) == '/' ? group : null;
            }
        }
        return null;
    }

    List<Difference> run() {
        Pairs pairs = key.isEmpty() ? byPosition() : byKey();
        if (pairs != null) {
            compare(table, columns, pairs);
        }
        return differences;
    }

    private @Nullable Pairs byPosition() {
        String ragged = raggedAbove(columns.get(0), table);
        String column = ragged == null ? columns.get(0) : ragged + "/length";
        long rows = Column.rowsOf(a, column);
        if (rows != Column.rowsOf(b, column)) {
            long[] inA = a.reader.shape(column);
            long[] inB = b.reader.shape(column);
            differences.add(
                    Difference.of(column, "shape", inA, inB, "shape " + Text.shape(inA) + " vs " + Text.shape(inB)));
            return null;
        }
        int[] all = IntStream.range(0, Math.toIntExact(rows)).toArray();
        return new Pairs(all, all, pair -> pair);
    }

    /** Rows with equal keys are paired in their order. */
    private Pairs byKey() {
        Column inA = Column.read(a, table + "/" + key);
        Column inB = Column.read(b, table + "/" + key);
        keys = inA;
        int[] left = sorted(inA);
        int[] right = sorted(inB);
        IntStream.Builder onlyA = IntStream.builder();
        IntStream.Builder onlyB = IntStream.builder();
        int paired = 0;
        for (int i = 0, j = 0; i < left.length || j < right.length; ) {
            int order = i == left.length ? 1 : j == right.length ? -1 : inA.compare(left[i], inB, right[j]);
            if (order < 0) {
                onlyA.add(left[i++]);
            } else if (order > 0) {
                onlyB.add(right[j++]);
            } else {
                left[paired] = left[i++];
                right[paired++] = right[j++];
            }
        }
        addUnpaired(onlyA.build().toArray(), inA, "a", a);
        addUnpaired(onlyB.build().toArray(), inB, "b", b);
        return new Pairs(Arrays.copyOf(left, paired), Arrays.copyOf(right, paired), pair -> left[pair]);
    }

    private static int[] sorted(Column keys) {
        return IntStream.range(0, keys.rows())
                .boxed()
                .sorted((one, other) -> keys.compare(one, keys, other))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private void addUnpaired(int[] rows, Column ofKeys, String name, Side side) {
        if (rows.length > 0) {
            differences.add(new Difference(
                    table,
                    "rows",
                    Json.object("only", name, "count", rows.length, "key", ofKeys.show(rows[0])),
                    List.of(Text.count(rows.length, "row") + " only in " + side.file + ", the first with " + key + " "
                            + ofKeys.show(rows[0]))));
        }
    }

    private void compare(String top, List<String> paths, Pairs pairs) {
        Map<String, List<String>> ofItems = new TreeMap<>();
        for (String path : paths) {
            String ragged = raggedAbove(path, top);
            if (ragged == null || path.equals(ragged + "/length") || path.equals(ragged + "/class")) {
                compareColumn(path, pairs);
            } else if (!path.equals(ragged + "/start")) {
                ofItems.computeIfAbsent(ragged, group -> new ArrayList<>()).add(path);
            }
        }
        ofItems.forEach((ragged, inner) -> compare(ragged + "/values", inner, itemsOf(ragged, pairs)));
    }

    /** Where the lengths differ, that is the difference, and the items are left out. */
    private Pairs itemsOf(String ragged, Pairs pairs) {
        Column startA = Column.read(a, ragged + "/start");
        Column startB = Column.read(b, ragged + "/start");
        Column lengthA = Column.read(a, ragged + "/length");
        Column lengthB = Column.read(b, ragged + "/length");
        IntStream.Builder inA = IntStream.builder();
        IntStream.Builder inB = IntStream.builder();
        IntStream.Builder rows = IntStream.builder();
        for (int pair = 0; pair < pairs.inA.length; pair++) {
            long length = lengthA.integer(pairs.inA[pair], 0);
            for (int item = 0; item < length && length == lengthB.integer(pairs.inB[pair], 0); item++) {
                inA.add(Math.toIntExact(startA.integer(pairs.inA[pair], 0) + item));
                inB.add(Math.toIntExact(startB.integer(pairs.inB[pair], 0) + item));
                rows.add(pairs.row.applyAsInt(pair));
            }
        }
        int[] rowOfItem = rows.build().toArray();
        return new Pairs(inA.build().toArray(), inB.build().toArray(), item -> rowOfItem[item]);
    }

    private void compareColumn(String path, Pairs pairs) {
        Column inA = Column.read(a, path);
        Column inB = Column.read(b, path);
        boolean texts = inA.isText() && inB.isText();
        if (pairs.inA.length > 0 && inA.width() != inB.width() && !texts) {
            differences.add(Difference.of(
                    path,
                    "shape",
                    a.reader.shape(path),
                    b.reader.shape(path),
                    "rows of " + inA.width() + " vs " + inB.width() + " numbers"));
            return;
        }
        if (texts) {
            compareTexts(path, pairs, inA, inB);
            return;
        }
        int width = Math.max(1, inA.width());
        int step = Math.max(1, CELLS_AT_ONCE / width);
        CellDifferences cells = new CellDifferences(path, tolerance);
        for (int from = 0; from < pairs.inA.length; from += step) {
            int count = Math.min(step, pairs.inA.length - from);
            inA.gather(pairs.inA, from, count, a);
            inB.gather(pairs.inB, from, count, b);
            cells.compareRead(
                    a, b, Block.of(new long[] {pairs.inA.length, width}, new long[] {from, 0}, new long[] {count, width
                    }));
        }
        cells.result(placeIn(pairs, width)).ifPresent(differences::add);
    }

    private void compareTexts(String path, Pairs pairs, Column inA, Column inB) {
        int[] differing = IntStream.range(0, pairs.inA.length)
                .filter(pair -> inA.compare(pairs.inA[pair], inB, pairs.inB[pair]) != 0)
                .toArray();
        if (differing.length > 0) {
            long[] first = {differing[0], 0};
            String textA = inA.show(pairs.inA[differing[0]]);
            String textB = inB.show(pairs.inB[differing[0]]);
            Map<String, @Nullable Object> cell = placeIn(pairs, 1).toJson(first);
            cell.putAll(Json.object("a", textA, "b", textB));
            differences.add(new Difference(
                    path,
                    "texts",
                    Json.object("count", differing.length, "first", cell),
                    List.of(
                            Text.count(differing.length, "text") + (differing.length == 1 ? " differs" : " differ"),
                            "  first   " + placeIn(pairs, 1).name(first) + ": " + Values.brief(textA) + " vs "
                                    + Values.brief(textB))));
        }
    }

    /** Names a pair by its position in A, and by the key of its row. */
    private CellDifferences.Place placeIn(Pairs pairs, int width) {
        return new CellDifferences.Place() {
            private long[] inA(long[] index) {
                return width == 1
                        ? new long[] {pairs.inA[(int) index[0]]}
                        : new long[] {pairs.inA[(int) index[0]], index[1]};
            }

            private @Nullable String keyOf(long[] index) {
                return keys == null ? null : keys.show(pairs.row.applyAsInt((int) index[0]));
            }

            @Override
            public String name(long[] index) {
                return Arrays.toString(inA(index)) + (keys == null ? "" : ", " + key + " " + keyOf(index));
            }

            @Override
            public Map<String, @Nullable Object> toJson(long[] index) {
                return Json.object("index", inA(index), "key", keyOf(index));
            }
        };
    }
}
