package dev.cairn.cli.diff;

import dev.cairn.api.Block;
import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The cells of one array that differ. Boxes may come in any order. */
final class CellDifferences {
    private final String path;
    private final Tolerance tolerance;
    private long count;
    private @Nullable Cell first;
    private @Nullable Cell largest;

    /** Tells a reader where a cell is. */
    interface Place {
        Place INDEX = new Place() {};

        default String name(long[] index) {
            return Arrays.toString(index);
        }

        default Map<String, @Nullable Object> toJson(long[] index) {
            return Json.object("index", index);
        }
    }

    private record Cell(long[] index, Number a, Number b, long gap) {
        Map<String, @Nullable Object> toJson(Place place) {
            Map<String, @Nullable Object> json = place.toJson(index);
            json.putAll(Json.object("a", a, "b", b, "difference", Tolerance.size(gap, a, b)));
            return json;
        }

        String line(Place place) {
            return place.name(index) + ": " + a + " vs " + b + ", off by " + Tolerance.size(gap, a, b);
        }
    }

    CellDifferences(String path, Tolerance tolerance) {
        this.path = path;
        this.tolerance = tolerance;
    }

    void compare(Side a, Side b, Block box) {
        a.read(path, box);
        b.read(path, box);
        compareRead(a, b, box);
    }

    /** The sides hold the cells of the box. */
    void compareRead(Side a, Side b, Block box) {
        int cells = box.arrayLength();
        int firstAt = -1;
        int largestAt = -1;
        long largestGap = 0;
        for (int i = 0; i < cells; i++) {
            long gap = gap(a, b, i);
            if (gap != 0) {
                count++;
                firstAt = firstAt < 0 ? i : firstAt;
                if (Long.compareUnsigned(gap, largestGap) > 0) {
                    largestGap = gap;
                    largestAt = i;
                }
            }
        }
        if (firstAt >= 0) {
            keep(cell(a, b, box, firstAt), cell(a, b, box, largestAt));
        }
    }

    private long gap(Side a, Side b, int i) {
        if (a.isReal) {
            return b.isReal ? tolerance.gap(a.reals[i], b.reals[i]) : tolerance.gap(b.integers[i], a.reals[i]);
        }
        return b.isReal ? tolerance.gap(a.integers[i], b.reals[i]) : tolerance.gap(a.integers[i], b.integers[i]);
    }

    private Cell cell(Side a, Side b, Block box, int at) {
        long[] index = box.offset();
        long[] size = box.size();
        long rest = at;
        for (int axis = index.length - 1; axis >= 0; axis--) {
            index[axis] += rest % size[axis];
            rest /= size[axis];
        }
        return new Cell(index, a.valueAt(at), b.valueAt(at), gap(a, b, at));
    }

    private void keep(Cell firstInBox, Cell largestInBox) {
        if (first == null || Arrays.compare(firstInBox.index(), first.index()) < 0) {
            first = firstInBox;
        }
        if (largest == null
                || Long.compareUnsigned(largestInBox.gap(), largest.gap()) > 0
                || (largestInBox.gap() == largest.gap() && Arrays.compare(largestInBox.index(), largest.index()) < 0)) {
            largest = largestInBox;
        }
    }

    Optional<Difference> result(Place place) {
        if (first == null || largest == null) {
            return Optional.empty();
        }
        return Optional.of(new Difference(
                path,
                "values",
                Json.object("count", count, "first", first.toJson(place), "largest", largest.toJson(place)),
                List.of(
                        Text.count(count, "cell") + (count == 1 ? " differs" : " differ"),
                        "  first   " + first.line(place),
                        "  largest " + largest.line(place))));
    }
}
