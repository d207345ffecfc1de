package dev.cairn.api.internal.geometry;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.CellForm;
import java.util.Arrays;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/** Hands out the cells of a region in their order, a few at a time, each time as a region without a halo. */
public interface Slices {
    /** The cells that have not been handed out. */
    long remaining();

    /** The next cells: at least one, and at most about so many. */
    Region next(int cells);

    /** Whether the regions may be index maps. */
    boolean isIndexed();

    static Slices of(Region region) {
        RegionShape shape = RegionShape.of(region);
        IndexMap map = shape.map();
        if (map != null) {
            return of(
                    map.total(),
                    map.count(),
                    IntStream.range(0, map.count()).mapToLong(map::index).iterator());
        }
        long perLayer = Strided.product(Arrays.copyOfRange(shape.size(), 1, shape.size().length));
        return new Slices() {
            private long done;

            @Override
            public long remaining() {
                return (shape.size()[0] - done) * perLayer;
            }

            @Override
            public Region next(int cells) {
                long[] offset = shape.offset().clone();
                long[] size = shape.size().clone();
                offset[0] += done;
                size[0] = Math.max(1, cells / perLayer);
                // So that no chunk is read twice.
                long past = (offset[0] + size[0]) % CellForm.COLUMN_CHUNK_ROWS;
                size[0] = Math.min(size[0] > past ? size[0] - past : size[0], shape.size()[0] - done);
                done += size[0];
                return size.length == 1
                        ? Rows.of((int) size[0], offset[0], shape.global()[0])
                        : Block.of(shape.global(), offset, size);
            }

            @Override
            public boolean isIndexed() {
                return false;
            }
        };
    }

    /** So many rows of {@code total}, by their indices. */
    static Slices of(long total, long count, PrimitiveIterator.OfLong indices) {
        return new Slices() {
            private long remaining = count;

            @Override
            public long remaining() {
                return remaining;
            }

            @Override
            public Region next(int cells) {
                long[] next = new long[(int) Math.min(cells, remaining)];
                Arrays.setAll(next, i -> indices.nextLong());
                remaining -= next.length;
                boolean isRun = IntStream.range(1, next.length).allMatch(i -> next[i] == next[0] + i);
                return isRun ? Rows.of(next.length, next[0], total) : IndexMap.of(total, next);
            }

            @Override
            public boolean isIndexed() {
                return true;
            }
        };
    }
}
