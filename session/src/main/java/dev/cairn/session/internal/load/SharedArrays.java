package dev.cairn.session.internal.load;

import dev.cairn.api.Slip;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.RadixSort;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Finds the Java arrays that a load would fill twice, with different cells. */
final class SharedArrays {
    private final List<Object> arrays = new ArrayList<>();
    private final List<ArrayPiece> targets = new ArrayList<>();

    void add(ArrayPiece target, Object array) {
        arrays.add(array);
        targets.add(target);
    }

    /** It sorts by identity, since a hash table of millions of arrays would keep the collector busy. */
    @SuppressWarnings("ReferenceEquality")
    void report(List<Finding> found) {
        long[] hashes = new long[arrays.size()];
        for (int number = 0; number < hashes.length; number++) {
            Heartbeat.count(number);
            hashes[number] = System.identityHashCode(arrays.get(number));
            if (repeatsARow(arrays.get(number))) {
                String path = targets.get(number).path();
                found.add(new Finding(
                        Slip.SHARED_ARRAY,
                        path,
                        "The rows of a piece of " + path
                                + " are one Java array, so the load overwrites each with the next",
                        "Allocate each row"));
            }
        }
        int[] order = RadixSort.order(hashes.clone());
        for (int place = 1, first = 0; place < order.length; place++) {
            Heartbeat.count(place);
            first = hashes[order[place]] == hashes[order[first]] ? first : place;
            int earlier = first;
            while (earlier < place && arrays.get(order[earlier]) != arrays.get(order[place])) {
                earlier++;
            }
            if (earlier < place) {
                compare(targets.get(order[earlier]), targets.get(order[place]), found);
            }
        }
    }

    private static void compare(ArrayPiece first, ArrayPiece second, List<Finding> found) {
        boolean isSamePart =
                first.path().equals(second.path()) && first.region().equals(second.region());
        if (second.cells().length() > 0 && !isSamePart) {
            found.add(new Finding(
                    Slip.SHARED_ARRAY,
                    second.path(),
                    "A piece of " + first.path() + " and one of " + second.path()
                            + " are the same Java array, so the load overwrites one with the other",
                    "Give each its own array"));
        }
    }

    /** What {@code Arrays.fill(rows, new double[n])} makes. */
    private static boolean repeatsARow(Object array) {
        return array instanceof Object[] rows
                && rows.length > 0
                && rows[0] != null
                && Array.getLength(rows[0]) > 0
                && ((rows.length > 1 && rows[0] == rows[1]) || repeatsARow(rows[0]));
    }
}
