package dev.cairn.session.internal.async;

import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.OffHeapCells;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.geometry.Placer;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.session.internal.transaction.Contribution;
import java.util.ArrayList;
import java.util.List;

/** The off-heap memory that holds a rank's cells while they are committed in the background. It is reused. */
final class Snapshot {
    /** The most direct memory that the buffers of a commit take. */
    private static final long MAX_WORKING_BYTES = 48 << 20;

    private final List<Slab> segments = new ArrayList<>();
    /** Held only until all ranks, which may share a JVM, have their room: it proves that the commit will have some too. */
    private final List<Slab> headroom = new ArrayList<>();

    private long refusedBytes = Long.MAX_VALUE;

    /** For each array, the elements to copy: up to the last that is stored, and none of what {@code write} has copied. */
    static long[] lengthsOf(Contents contents) {
        int members = contents.arrays().size() - contents.writes().size();
        Placer placer = new Placer();
        long[] lengths = new long[contents.arrays().size()];
        for (int number = 0; number < lengths.length; number++) {
            Contribution array = contents.arrays().get(number);
            lengths[number] = number >= members && !array.lazy()
                    ? -1
                    : placer.place(array.path(), array.traits(), array.region(), array.dimensions())
                            .span();
        }
        return lengths;
    }

    static long bytesOf(Contents contents, long[] lengths) {
        long bytes = 0;
        for (int number = 0; number < lengths.length; number++) {
            bytes = Math.addExact(bytes, padded(contents.arrays().get(number), lengths[number]));
        }
        return bytes;
    }

    private static long padded(Contribution array, long length) {
        int width = array.traits().type().bytes();
        return Math.addExact(Math.multiplyExact(Math.max(0, length), width), 7) & -8;
    }

    /** Makes room, or tells that the JVM has none. */
    boolean reserve(long bytes, long budget) {
        try {
            int before = segments.size();
            for (int segment = 0; (long) segment * OffHeapCells.SEGMENT_BYTES < bytes; segment++) {
                long start = (long) segment * OffHeapCells.SEGMENT_BYTES;
                long needed = Math.min(OffHeapCells.SEGMENT_BYTES, bytes - start);
                if (segment == segments.size() || segments.get(segment).capacity() < needed) {
                    free(segments.subList(segment, segments.size()));
                    // Some to spare, so that a state that grows a little does not allocate at every commit.
                    long capacity = Math.min(OffHeapCells.SEGMENT_BYTES, Math.min(needed + needed / 4, budget - start));
                    segments.add(Slab.allocateDirect((int) capacity));
                }
            }
            if (segments.size() > before) {
                headroom.add(Slab.allocateDirect((int) Math.min(MAX_WORKING_BYTES, 4 * bytes)));
            }
            return true;
        } catch (OutOfMemoryError e) {
            release();
            refusedBytes = bytes;
            return false;
        }
    }

    /** A refusal costs a full collection, so it is not asked for twice. */
    boolean wasRefused(long bytes) {
        return bytes >= refusedBytes;
    }

    /** The same contents, which no longer refer to an array or a supplier of the application. */
    Contents copy(Contents contents, long[] lengths, Runnable pause) {
        free(headroom);
        List<Contribution> copies = new ArrayList<>(contents.arrays());
        long at = 0;
        List<Column> columns = new ArrayList<>();
        for (int number = 0; number < lengths.length; number++) {
            Contribution array = copies.get(number);
            if (lengths[number] >= 0) {
                ElementType type = array.traits().type();
                OffHeapCells copy =
                        new OffHeapCells(type, array.dimensions(), lengths[number], segments, at / type.bytes());
                if (array.traits().form().isColumn()) {
                    columns.add(new Column(array, copy));
                } else {
                    copy.fill(array.cells().get(), 0, copy.length(), pause);
                }
                copies.set(number, array.from(copy));
                at += padded(array, lengths[number]);
            }
        }
        copyColumns(columns, pause);
        return contents.with(copies);
    }

    private record Column(Contribution original, OffHeapCells copy) {}

    /** All columns of a run of rows in turn, so that each object is fetched from memory once. */
    private static void copyColumns(List<Column> columns, Runnable pause) {
        for (long run = 0; !columns.isEmpty(); run++) {
            List<Column> longer = new ArrayList<>();
            for (Column column : columns) {
                long step =
                        CellForm.COLUMN_CHUNK_ROWS * column.original().traits().perCell();
                long end = Math.min(column.copy().length(), (run + 1) * step);
                column.copy().fill(column.original().cells().get(), run * step, end, pause);
                if (end < column.copy().length()) {
                    longer.add(column);
                }
            }
            columns.clear();
            columns.addAll(longer);
        }
    }

    /** Frees the memory at once, so only when no commit reads a {@link #copy}. */
    void release() {
        free(segments);
        free(headroom);
    }

    private static void free(List<Slab> slabs) {
        slabs.forEach(Slab::free);
        slabs.clear();
    }
}
