package dev.cairn.api.internal;

import java.util.function.IntPredicate;

/** Binary search over rows that are not in a Java array or list. */
public final class Search {
    private Search() {}

    /** The first of so many rows that passes a test which all later ones pass too; {@code count} if none does. */
    public static int first(int count, IntPredicate test) {
        int low = 0;
        for (int high = count; low < high; ) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
