package dev.cairn.session.internal.plan;

import dev.cairn.api.IndexMap;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.RadixSort;
import dev.cairn.api.internal.geometry.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of an index map that lie in one layer of chunks, in the order that they have in memory. */
record RowGroup(long layer, int[] inChunk, int[] inMemory) {
    /** Rows are sorted in steps of so many, each of which is one call that the JVM can compile early. */
    private static final int STEP = 2048;

    private static final int LEFT_OUT = -1;

    /** A counting sort of the rows by layer. */
    static List<RowGroup> of(IndexMap map, long length, boolean ownedOnly) {
        long allLayers = Strided.ceilDiv(map.total(), length);
        long[] used = allLayers <= map.count() ? null : layersInUse(map, length);
        int[] counts = new int[used == null ? (int) allLayers : used.length];
        int[] slots = new int[Math.min(STEP, map.count())];
        int[] places = new int[slots.length];
        for (int first = 0; first < map.count(); first += STEP) {
            count(slots, locate(map, first, length, used, ownedOnly, slots, places), counts);
        }
        int[][] inChunk = new int[counts.length][];
        int[][] inMemory = new int[counts.length][];
        for (int slot = 0; slot < counts.length; slot++) {
            inChunk[slot] = new int[counts[slot]];
            inMemory[slot] = new int[counts[slot]];
        }
        int[] filled = new int[counts.length];
        for (int first = 0; first < map.count(); first += STEP) {
            deal(
                    first,
                    locate(map, first, length, used, ownedOnly, slots, places),
                    slots,
                    places,
                    filled,
                    inChunk,
                    inMemory);
        }
        List<RowGroup> groups = new ArrayList<>();
        for (int slot = 0; slot < counts.length; slot++) {
            // Rows may repeat, but no fragment may be larger than a chunk.
            for (int from = 0, to; from < counts[slot]; from = to) {
                to = (int) Math.min(counts[slot], from + length);
                groups.add(new RowGroup(
                        used == null ? slot : used[slot],
                        part(inChunk[slot], from, to),
                        part(inMemory[slot], from, to)));
            }
        }
        return groups;
    }

    /** Finds the slot of the layer, and the place in it, for one step of rows. Returns their number. */
    private static int locate(
            IndexMap map,
            int first,
            long length,
            long @Nullable [] used,
            boolean ownedOnly,
            int[] slots,
            int[] places) {
        Heartbeat.beat();
        int count = Math.min(STEP, map.count() - first);
        int shift = Long.bitCount(length) == 1 ? Long.numberOfTrailingZeros(length) : -1;
        for (int i = 0; i < count; i++) {
            long index = map.index(first + i);
            long layer = shift < 0 ? index / length : index >> shift;
            places[i] = (int) (index - layer * length);
            slots[i] = ownedOnly && !map.owns(first + i)
                    ? LEFT_OUT
                    : used == null ? (int) layer : Arrays.binarySearch(used, layer);
        }
        return count;
    }

    private static void count(int[] slots, int rows, int[] counts) {
        for (int i = 0; i < rows; i++) {
            if (slots[i] != LEFT_OUT) {
                counts[slots[i]]++;
            }
        }
    }

    private static void deal(
            int first, int rows, int[] slots, int[] places, int[] filled, int[][] inChunk, int[][] inMemory) {
        for (int i = 0; i < rows; i++) {
            int slot = slots[i];
            if (slot != LEFT_OUT) {
                inChunk[slot][filled[slot]] = places[i];
                inMemory[slot][filled[slot]++] = first + i;
            }
        }
    }

    private static int[] part(int[] rows, int from, int to) {
        return to - from == rows.length ? rows : Arrays.copyOfRange(rows, from, to);
    }

    private static long[] layersInUse(IndexMap map, long length) {
        long[] layers = map.indices();
        Arrays.setAll(layers, row -> layers[row] / length);
        int[] order = RadixSort.order(layers.clone());
        return IntStream.range(0, order.length)
                .filter(place -> place == 0 || layers[order[place]] != layers[order[place - 1]])
                .mapToLong(place -> layers[order[place]])
                .toArray();
    }
}
