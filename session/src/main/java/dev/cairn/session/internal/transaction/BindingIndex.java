package dev.cairn.session.internal.transaction;

import dev.cairn.api.Block;
import dev.cairn.mapper.internal.Binding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the bindings that a new one replaces without a look at all, as a rank may bind a million blocks of one array. */
final class BindingIndex {
    /** Each further axis would triple the cells to search. */
    private static final int MAX_AXES = 4;

    private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

    private final Map<String, OfPath> byPath = new HashMap<>();
    private final IdentityHashMap<Object, List<Binding>> byArray = new IdentityHashMap<>();

    void add(Binding binding) {
        byPath.computeIfAbsent(binding.path(), path -> new OfPath()).add(binding);
        binding.held()
                .forEach(array -> byArray.computeIfAbsent(array, key -> new ArrayList<>(1))
                        .add(binding));
    }

    void remove(Binding binding) {
        byPath.getOrDefault(binding.path(), new OfPath()).remove(binding);
        for (Object array : binding.held()) {
            byArray.computeIfPresent(
                    array, (key, holders) -> holders.remove(binding) && holders.isEmpty() ? null : holders);
        }
    }

    List<Binding> holding(Object array) {
        return List.copyOf(byArray.getOrDefault(array, List.of()));
    }

    List<Binding> replacedBy(Binding binding) {
        List<Binding> near = byPath.getOrDefault(binding.path(), new OfPath()).near(binding.block());
        binding.held().forEach(array -> near.addAll(holding(array)));
        near.removeIf(other -> !binding.replaces(other));
        return near;
    }

    /** The blocks of one path, by the cell that has their first corner, on a grid whose cells are as large as any block. */
    private static final class OfPath {
        private final List<Binding> others = new ArrayList<>();
        private final Map<Long, List<Binding>> byCell = new HashMap<>();
        private long[] shape = {};
        private long[] edges = {};

        void add(Binding binding) {
            Block block = binding.block();
            if (block != null && byCell.isEmpty()) {
                shape = block.shape();
                edges = new long[Math.min(MAX_AXES, shape.length)];
            }
            if (block == null || !Arrays.equals(shape, block.shape())) {
                others.add(binding);
            } else {
                widenFor(block);
                byCell.computeIfAbsent(cellOf(block), cell -> new ArrayList<>(1))
                        .add(binding);
            }
        }

        void remove(Binding binding) {
            Block block = binding.block();
            if (!others.remove(binding) && block != null && Arrays.equals(shape, block.shape())) {
                byCell.computeIfPresent(
                        cellOf(block), (cell, all) -> all.remove(binding) && all.isEmpty() ? null : all);
            }
        }

        /** Edges are powers of two, so the blocks are seldom sorted anew. */
        private void widenFor(Block block) {
            long[] wider = edges.clone();
            long[] size = block.size();
            Arrays.setAll(
                    wider,
                    axis -> Math.max(
                            edges[axis],
                            size[axis] > 1L << 61
                                    ? Long.MAX_VALUE
                                    : Long.highestOneBit(Math.max(1, 2 * size[axis] - 1))));
            if (!Arrays.equals(wider, edges)) {
                edges = wider;
                List<Binding> all =
                        byCell.values().stream().flatMap(List::stream).toList();
                byCell.clear();
                all.forEach(each -> byCell.computeIfAbsent(
                                cellOf(Objects.requireNonNull(each.block())), cell -> new ArrayList<>(1))
                        .add(each));
            }
        }

        /** A hash of the cell. Two cells with one hash only add to those that are searched. */
        private long cellOf(Block block) {
            long[] offset = block.offset();
            long cell = 0;
            for (int axis = 0; axis < edges.length; axis++) {
                cell = cell * MULTIPLIER + offset[axis] / edges[axis];
            }
            return cell;
        }

        /** All that a binding on this block, or on any other region if it is null, might replace. */
        List<Binding> near(@Nullable Block block) {
            List<Binding> found = new ArrayList<>(others);
            if (block == null || !Arrays.equals(shape, block.shape())) {
                byCell.values().forEach(found::addAll);
            } else {
                widenFor(block);
                addAround(block.offset(), 0, 0, found);
            }
            return found;
        }

        private void addAround(long[] offset, int axis, long cell, List<Binding> found) {
            if (axis == edges.length) {
                found.addAll(byCell.getOrDefault(cell, List.of()));
                return;
            }
            for (int step = -1; step <= 1; step++) {
                addAround(offset, axis + 1, cell * MULTIPLIER + offset[axis] / edges[axis] + step, found);
            }
        }
    }
}
