package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Search;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Arrays of any length, stored as all their items in one run, and the start and the length of each. It remembers the start
 * of only every few arrays, so that it takes next to no memory.
 */
final class Ragged {
    private static final int STEP = 32;

    /** Takes {@code length} items of an array from {@code first} on, which follow {@code done} others. */
    interface Run {
        void accept(Object array, int first, int done, int length);
    }

    private final Place place;
    private final Source arrays;
    private long[] marks = new long[1];
    private int marked;
    private long items;
    private long size;

    // The arrays of one step, and where each starts.
    private final @Nullable Object[] held = new Object[STEP];
    private final long[] starts = new long[STEP + 1];
    private int heldStep = -1;

    Ragged(Place place, Source arrays) {
        this.place = place;
        this.arrays = arrays;
    }

    long items() {
        return items;
    }

    /** Counts the array at a position, which is past that of the last. */
    void add(long position, int length, Tally tally) {
        markUpTo(position);
        items += length;
        tally.addLength(length);
    }

    private void markUpTo(long position) {
        for (; (long) marked * STEP <= position; marked++) {
            if (marked == marks.length) {
                marks = Arrays.copyOf(marks, 2 * marked);
            }
            marks[marked] = items;
        }
    }

    /** Adds the starts and lengths, and returns where to add the items. */
    Datasets describe(Datasets out, String path) {
        size = out.size();
        markUpTo(size + STEP);
        long base = place.survey().appendItems(place, items);
        out.addIndex(path + "/" + TableSpec.START, ElementType.LONG, place, (from, count, slab, at) -> {
            for (int i = 0; i < count; i++) {
                slab.setBits(ElementType.LONG, at + i, base + starts[hold(from + i)]);
            }
        });
        out.addIndex(path + "/" + TableSpec.LENGTH, ElementType.INT, place, (from, count, slab, at) -> {
            for (int i = 0; i < count; i++) {
                int index = hold(from + i);
                slab.setBits(ElementType.INT, at + i, starts[index + 1] - starts[index]);
            }
        });
        return out.items(path, items, place);
    }

    /** Fetches the step of a position, and returns its index there. */
    private int hold(long position) {
        int step = (int) (position / STEP);
        if (step != heldStep) {
            int count = (int) Math.min(STEP, size - (long) step * STEP);
            arrays.fetch((long) step * STEP, count, held);
            starts[0] = marks[step];
            for (int i = 0; i < STEP; i++) {
                starts[i + 1] = starts[i] + (i < count && Column.isValue(held[i]) ? Array.getLength(held[i]) : 0);
            }
            if (starts[STEP] != marks[step + 1]) {
                throw Datasets.changed(place);
            }
            heldStep = step;
        }
        return (int) (position % STEP);
    }

    /** Hands over so many items from a position on, array by array. */
    void forEachRun(long from, int count, Run run) {
        for (int done = 0; done < count; ) {
            long next = from + done;
            if (heldStep < 0 || next < starts[0] || next >= starts[STEP]) {
                hold((Search.first(marked, step -> marks[step] > next) - 1L) * STEP);
            }
            for (int i = 0; i < STEP && done < count; i++) {
                int length = (int) Math.max(0, Math.min(count - done, starts[i + 1] - (from + done)));
                if (length > 0) {
                    run.accept(Objects.requireNonNull(held[i]), (int) (from + done - starts[i]), done, length);
                    done += length;
                }
            }
        }
    }
}
