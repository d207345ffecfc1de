package dev.cairn.cli.diff;

import dev.cairn.api.Block;
import dev.cairn.api.CellType;
import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.SchemaException;
import dev.cairn.cli.support.Bar;
import dev.cairn.cli.support.Text;
import dev.cairn.cli.support.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares two files at the given paths. */
final class Comparison {
    /** A sparse array with more cells is only read where either file has pieces. */
    private static final double SCANNED_CELLS = 1 << 24;

    /** An array with more cells than this, and far more than its file can hold, is nearly all holes. */
    private static final double HOLLOW_CELLS = 1L << 36;

    private static final double HOLLOW_CELLS_PER_BYTE = 1 << 16;

    final List<Difference> differences = new ArrayList<>();
    final Map<String, String> notCompared = new TreeMap<>();
    int arraysCompared;

    private final Side a;
    private final Side b;
    private final Tolerance tolerance;
    private final Map<String, Tiles> scattered = new HashMap<>();
    private double bytesDone;
    private double bytesTotal;

    Comparison(Side a, Side b, Tolerance tolerance) {
        this.a = a;
        this.b = b;
        this.tolerance = tolerance;
    }

    void run(Collection<String> paths, boolean withAttributes, Bar bar) {
        List<String> arrays = new ArrayList<>();
        for (String path : paths) {
            if (isInBoth(path)) {
                if (withAttributes) {
                    compareAttributes(path);
                }
                if (a.tree.isArray(path)) {
                    arrays.add(path);
                }
            }
        }
        compareTables(arrays);
        arrays.removeIf(path -> !hasOneShape(path));
        findPieces(arrays);
        arrays.removeIf(this::refuseIfHollow);
        bytesTotal = arrays.stream()
                .mapToDouble(path -> cellsToRead(path) * Double.BYTES)
                .sum();
        arrays.forEach(path -> compareCells(path, bar));
        differences.sort(Comparator.comparing(Difference::path));
    }

    /** Takes the columns out of the list that are compared row by row. */
    private void compareTables(List<String> arrays) {
        NavigableSet<String> left = new TreeSet<>(arrays);
        for (String path : a.tree.paths()) {
            TableComparison table = TableComparison.at(path, a, b, tolerance, left);
            if (table != null) {
                left.removeAll(table.columns);
                differences.addAll(table.run());
                arraysCompared += table.columns.size();
            }
        }
        arrays.retainAll(left);
    }

    private boolean isInBoth(String path) {
        String inA = kind(a, path);
        String inB = kind(b, path);
        if (inA == null || inB == null) {
            differences.add(Difference.of(
                    path, "missing", inA, inB, inA == null ? inB + " only in " + b.file : inA + " only in " + a.file));
            return false;
        }
        for (Side side : List.of(a, b)) {
            if (side.unreadable.containsKey(path)) {
                notCompared.put(path, "in " + side.file + ", " + side.unreadable.get(path));
                return false;
            }
        }
        if (!inA.equals(inB)) {
            differences.add(Difference.of(path, "kind", inA, inB, inA + " vs " + inB));
        }
        return inA.equals(inB);
    }

    private void compareAttributes(String path) {
        Map<String, Object> inA = attributes(a, path);
        Map<String, Object> inB = attributes(b, path);
        Set<String> unknown = new HashSet<>();
        for (Side side : List.of(a, b)) {
            side.tree.unreadableAttributes(path).forEach((name, reason) -> {
                if (inA.containsKey(name) && inB.containsKey(name) && unknown.add(name)) {
                    notCompared.put(Tree.attributeAt(path, name), "in " + side.file + ", " + reason);
                }
            });
        }
        inA.keySet().removeAll(unknown);
        inB.keySet().removeAll(unknown);
        new AttributeDifferences(path, tolerance).between(inA, inB).forEach(differences::add);
    }

    /** With the unreadable ones, as one that the other file lacks is a difference whatever its value. */
    private static Map<String, Object> attributes(Side side, String path) {
        Map<String, Object> all = new HashMap<>(side.tree.attributes(path));
        side.tree.unreadableAttributes(path).keySet().forEach(name -> all.put(name, "unreadable"));
        return all;
    }

    private static @Nullable String kind(Side side, String path) {
        if (!side.tree.paths().contains(path)) {
            return null;
        }
        return side.tree.isArray(path) ? "array" : side.unreadable.containsKey(path) ? "object" : "group";
    }

    private boolean hasOneShape(String path) {
        b.align(path, a.reader.axes(path));
        long[] inA = a.shape(path);
        long[] inB = b.shape(path);
        if (!Arrays.equals(inA, inB)) {
            differences.add(
                    Difference.of(path, "shape", inA, inB, "shape " + Text.shape(inA) + " vs " + Text.shape(inB)));
        }
        if (Arrays.equals(inA, inB) && inA.length > Limits.AXES) {
            notCompared.put(
                    path,
                    "it has " + inA.length + " axes, and diff takes at most " + Limits.AXES
                            + ". Leave it out with --exclude");
            return false;
        }
        return Arrays.equals(inA, inB);
    }

    /** Marks where the large sparse arrays have pieces, in one pass over each file's owners. */
    private void findPieces(List<String> arrays) {
        arrays.stream()
                .filter(path -> a.reader.isSparse(path)
                        && b.reader.isSparse(path)
                        && !b.isAligned(path)
                        && a.reader.cellType(path) == CellType.NUMBERS
                        && Tiles.cells(a.reader.shape(path)) > SCANNED_CELLS)
                .forEach(path -> scattered.put(path, tiles(path, true)));
        for (Side side : List.of(a, b)) {
            if (scattered.isEmpty()) {
                return;
            }
            Set<String> recorded = new HashSet<>();
            side.reader.owners().forEach(piece -> {
                Tiles tiles = scattered.get(piece.array());
                if (tiles != null) {
                    tiles.mark(
                            piece.region(),
                            side.reader.componentAxis(piece.array()).orElse(-1));
                    recorded.add(piece.array());
                }
            });
            // That no owner is on record does not show that no cell was written.
            scattered.keySet().retainAll(recorded);
        }
    }

    private boolean refuseIfHollow(String path) {
        double bytes = Math.max(a.bytes(), b.bytes());
        boolean hollow = cellsToRead(path) > Math.max(HOLLOW_CELLS, bytes * HOLLOW_CELLS_PER_BYTE);
        if (hollow) {
            notCompared.put(
                    path,
                    "it has " + Text.shape(a.reader.shape(path))
                            + " cells, nearly all unwritten, and a file does not tell which. Leave it out with --exclude");
        }
        return hollow;
    }

    private double cellsToRead(String path) {
        Tiles tiles = scattered.get(path);
        return tiles == null
                ? Tiles.cells(a.reader.shape(path))
                : tiles.marked().mapToDouble(Block::arrayLength).sum();
    }

    private Tiles tiles(String path, boolean isScattered) {
        return new Tiles(a.reader.shape(path), a.reader.chunkShape(path), b.chunkShape(path), isScattered);
    }

    private void compareCells(String path, Bar bar) {
        CellDifferences cells = new CellDifferences(path, tolerance);
        Consumer<Block> compare = box -> {
            try {
                cells.compare(a, b, box);
            } catch (SchemaException | LimitException e) {
                // The other boxes may still differ.
                notCompared.putIfAbsent(path, String.valueOf(e.getMessage()));
            }
            bytesDone += (double) box.arrayLength() * Double.BYTES;
            bar.update((long) bytesDone, (long) bytesTotal);
        };
        Tiles tiles = scattered.get(path);
        if (tiles == null) {
            tiles(path, false).forAll(compare);
        } else {
            tiles.marked().forEach(compare);
        }
        if (!notCompared.containsKey(path)) {
            arraysCompared++;
        }
        cells.result(CellDifferences.Place.INDEX).ifPresent(differences::add);
    }
}
