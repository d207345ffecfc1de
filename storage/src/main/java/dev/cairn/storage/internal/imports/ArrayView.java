package dev.cairn.storage.internal.imports;

import dev.cairn.api.SchemaException;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Slab;
import dev.cairn.api.internal.SlabPool;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.storage.internal.foreign.Tiled;
import java.nio.file.Path;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A dataset as an import or a reader sees it: some of its axes in some order, with its numbers decoded or as they are stored. */
final class ArrayView {
    private interface CellAction {
        void accept(int stored, int seen);
    }

    final Variables.Variable variable;
    final ChunkGrid grid;
    final int folded;
    final @Nullable Decoding decoding;
    private final ChunkGrid stored;
    private final AxisChoice axes;
    private final Path file;

    ArrayView(String path, Path file, Variables.Variable variable, AxisChoice axes, @Nullable Decoding decoding) {
        this.file = file;
        this.variable = variable;
        this.axes = axes;
        this.decoding = decoding;
        Tiled cells = variable.cells().get();
        stored = cells.grid();
        folded = cells.folded();
        ElementType type = decoding == null ? stored.type() : decoding.to();
        grid = ChunkGrid.of(
                new ArrayDescription(
                        path, ArrayTraits.plain(type), seen(stored.array().shape())),
                seen(stored.chunk()));
    }

    /** With no axis left, that is one cell. */
    private long[] seen(long[] lengths) {
        return axes.order().length == 0
                ? new long[] {1}
                : IntStream.of(axes.order()).mapToLong(axis -> lengths[axis]).toArray();
    }

    /** Each tile lies within one of the dataset's. This is its first cell there. */
    private long[] originOf(long tile) {
        long[] origin = axes.index().clone();
        long[] seen = grid.coordinates(tile, 0);
        for (int axis = 0; axis < axes.order().length; axis++) {
            origin[axes.order()[axis]] = seen[axis];
        }
        return origin;
    }

    /** Gives the place of each tile in the order that is cheapest to read. */
    LongUnaryOperator positions() {
        Tiled cells = variable.cells().get();
        return tile -> cells.position(stored.chunkOf(originOf(tile)));
    }

    void read(long tile, Slab into, SlabPool pool) {
        if (decoding == null && axes.isAsStored()) {
            variable.cells().get().read(tile, into.slice(0, grid.cellBytes()));
            return;
        }
        Slab from = pool.take(stored.cellBytes());
        try {
            variable.cells().get().read(stored.chunkOf(originOf(tile)), from.slice(0, stored.cellBytes()));
            ElementType storedType = stored.type();
            ElementType type = grid.type();
            Decoding by = decoding;
            forEachCell(
                    tile,
                    (at, to) -> into.setBits(
                            type, to, by == null ? from.bits(storedType, at) : by.decode(from.bits(storedType, at))));
        } catch (Unclear e) {
            throw new SchemaException("Cannot read " + Names.quote(variable.name()) + " in " + file + ": " + e.reason);
        } finally {
            pool.give(from);
        }
    }

    /** Whether a tile that was read has a cell whose bits pass. */
    boolean hasCell(long tile, Slab cells, LongPredicate test) {
        boolean[] found = {false};
        forEachCell(tile, (at, seen) -> found[0] |= test.test(cells.bits(grid.type(), seen)));
        return found[0];
    }

    private void forEachCell(long tile, CellAction action) {
        long[] origin = originOf(tile);
        long first = IntStream.range(0, origin.length)
                .mapToLong(axis -> origin[axis] % stored.chunk()[axis] * stored.cellStrides()[axis])
                .sum();
        walk(0, grid.inside(tile).size(), seen(stored.cellStrides()), (int) first, 0, action);
    }

    private void walk(int axis, int[] size, long[] strides, int at, int seen, CellAction action) {
        int stride = (int) strides[axis];
        for (int i = 0; i < size[axis]; i++) {
            if (axis == size.length - 1) {
                action.accept(at + i * stride, seen + i);
            } else {
                walk(axis + 1, size, strides, at + i * stride, seen + i * (int) grid.cellStrides()[axis], action);
            }
        }
    }
}
