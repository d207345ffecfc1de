package dev.cairn.cli.plot;

import dev.cairn.api.Block;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.IndexMap;
import dev.cairn.api.OwnedRegion;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The part of an array that a picture shows: a box that is one cell thick along all axes but those of the picture.
 *
 * @param component the component axis, or {@link #NONE}
 * @param across the axis that runs to the right
 * @param up the axis that runs upwards; {@link #NONE} for a line
 */
record Slice(
        String array, List<String> names, long[] shape, long[] offset, long[] size, int component, int across, int up) {
    static final int NONE = -1;

    boolean isLine() {
        return up == NONE;
    }

    long first(int axis) {
        return axis == NONE ? 0 : offset[axis];
    }

    long count(int axis) {
        return axis == NONE ? 1 : size[axis];
    }

    String name(int axis) {
        return !names.get(axis).isEmpty() ? names.get(axis) : axis == component ? "component" : "axis " + axis;
    }

    Patch whole() {
        return new Patch(0, count(across), 0, count(up));
    }

    /** The cells of a patch, as a box of the array. */
    Block box(Patch patch) {
        long[] from = offset.clone();
        long[] lengths = size.clone();
        from[across] += patch.left();
        lengths[across] = patch.width();
        if (!isLine()) {
            from[up] += patch.bottom();
            lengths[up] = patch.height();
        }
        return Block.of(shape, from, lengths);
    }

    /** Gives the parts of an owner's region that lie in this slice. */
    void cut(Region region, Consumer<Patch> patches) {
        if (region instanceof Block block) {
            cut(block.offset(), block.size(), patches);
        } else if (region instanceof Rows rows) {
            cut(new long[] {rows.offset()}, new long[] {rows.count()}, patches);
        } else if (region instanceof IndexMap map) {
            long[] rows = IntStream.range(0, map.count())
                    .filter(map::owns)
                    .mapToLong(map::index)
                    .sorted()
                    .toArray();
            for (int start = 0, end = 1; start < rows.length; end++) {
                if (end == rows.length || rows[end] != rows[end - 1] + 1) {
                    cut(new long[] {rows[start]}, new long[] {end - start}, patches);
                    start = end;
                }
            }
        }
    }

    /** A region has no component axis, and covers all of it. */
    private void cut(long[] from, long[] lengths, Consumer<Patch> patches) {
        long[] low = new long[shape.length];
        long[] high = size.clone();
        for (int given = 0; given < from.length; given++) {
            int axis = component != NONE && given >= component ? given + 1 : given;
            low[axis] = Math.max(0, from[given] - offset[axis]);
            high[axis] = Math.min(size[axis], from[given] + lengths[given] - offset[axis]);
            if (low[axis] >= high[axis]) {
                return;
            }
        }
        patches.accept(new Patch(low[across], high[across], isLine() ? 0 : low[up], isLine() ? 1 : high[up]));
    }

    /** Gives the patches of this slice that each rank owned. Returns whether the file records any owner of the array. */
    boolean forEachOwner(CheckpointReader reader, ObjIntConsumer<Patch> owners) {
        boolean recorded = false;
        try (Stream<OwnedRegion> all = reader.owners()) {
            for (Iterator<OwnedRegion> each = all.iterator(); each.hasNext(); ) {
                OwnedRegion owned = each.next();
                if (owned.array().equals(array)) {
                    recorded = true;
                    cut(owned.region(), patch -> owners.accept(patch, owned.rank()));
                }
            }
        }
        return recorded;
    }
}
