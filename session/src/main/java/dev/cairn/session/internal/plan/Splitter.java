package dev.cairn.session.internal.plan;

import dev.cairn.api.IndexMap;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Cuts this rank's pieces along chunk boundaries. */
public final class Splitter {
    /** A piece's cells in one layer of chunks along one axis. For a list of rows, the two offsets are 0. */
    private record Span(long layer, int offset, int size, long memoryOffset, int[] chunkRows, int[] memoryRows) {}

    /** Arrays on one index map mostly have chunks of one length, and then share its sorted rows. */
    private final IdentityHashMap<IndexMap, Map<Long, List<Span>>> sortedRows = new IdentityHashMap<>();

    /** A fragment, whichever array it is of. */
    private record Part(long chunk, Selection selection, Strided memory) {}

    private final boolean ownedOnly;
    private final List<Fragment> fragments = new ArrayList<>();

    /** The arrays of one object follow each other and are mostly cut alike, so they share their parts. */
    private @Nullable Placement lastPlacement;

    private long[] lastChunk = {};
    private List<Part> lastParts = List.of();

    /** A commit takes only the owned rows of an index map, and a load takes all. */
    public Splitter(boolean ownedOnly) {
        this.ownedOnly = ownedOnly;
    }

    /** The fragments of all pieces, sorted by chunk. */
    public List<Fragment> fragments() {
        fragments.sort(Comparator.comparing(Fragment::key));
        return fragments;
    }

    public void add(int piece, Placement placement, int array, ChunkGrid grid) {
        if (!placement.equals(lastPlacement) || !Arrays.equals(grid.chunk(), lastChunk)) {
            lastParts = split(placement, grid);
            lastPlacement = placement;
            lastChunk = grid.chunk();
        }
        for (Part part : lastParts) {
            fragments.add(new Fragment(new ChunkKey(array, part.chunk()), part.selection(), piece, part.memory()));
        }
    }

    private List<Part> split(Placement placement, ChunkGrid grid) {
        if (placement.cells() == 0) {
            return List.of();
        }
        IndexMap map = placement.map();
        int listAxis = map == null ? -1 : placement.rowAxis();
        List<List<Span>> spans = new ArrayList<>();
        for (int axis = 0; axis < placement.size().length; axis++) {
            long length = grid.chunk()[axis];
            spans.add(
                    map != null && axis == listAxis
                            ? sortedRows
                                    .computeIfAbsent(map, key -> new HashMap<>())
                                    .computeIfAbsent(length, key -> sortRows(map, length))
                            : cut(placement.offset()[axis], placement.size()[axis], length));
        }
        if (listAxis >= 0 && spans.get(listAxis).isEmpty()) {
            return List.of();
        }
        List<Part> parts = new ArrayList<>(1);
        int[] position = new int[spans.size()];
        do {
            int[] offset = new int[position.length];
            int[] size = new int[position.length];
            long chunk = 0;
            long base = placement.base();
            for (int axis = 0; axis < position.length; axis++) {
                Span span = spans.get(axis).get(position[axis]);
                offset[axis] = span.offset();
                size[axis] = span.size();
                chunk += span.layer() * grid.gridStride(axis);
                base += span.memoryOffset() * placement.strides()[axis];
            }
            Span rows = spans.get(placement.rowAxis()).get(position[placement.rowAxis()]);
            parts.add(new Part(
                    chunk,
                    new Selection(offset, size, listAxis, rows.chunkRows()),
                    new Strided(base, placement.strides(), listAxis, rows.memoryRows())));
        } while (advance(position, spans));
        return parts;
    }

    private static boolean advance(int[] position, List<List<Span>> spans) {
        for (int axis = position.length - 1; axis >= 0; axis--) {
            if (++position[axis] < spans.get(axis).size()) {
                return true;
            }
            position[axis] = 0;
        }
        return false;
    }

    private static List<Span> cut(long offset, long size, long length) {
        List<Span> spans = new ArrayList<>(2);
        for (long done = 0; done < size; ) {
            long within = (offset + done) % length;
            int taken = (int) Math.min(length - within, size - done);
            spans.add(new Span((offset + done) / length, (int) within, taken, done, Strided.NO_ROWS, Strided.NO_ROWS));
            done += taken;
        }
        return spans;
    }

    /** A counting sort of the rows by layer, which keeps their order in memory. */
    private List<Span> sortRows(IndexMap map, long length) {
        long allLayers = Strided.ceilDiv(map.total(), length);
        boolean countAll = allLayers <= map.count();
        long[] layers = countAll ? LongStream.range(0, allLayers).toArray() : layersInUse(map, length);
        int[] slots = new int[map.count()];
        // Shifted by one, so that the rows that are left out count in the first.
        int[] counts = new int[layers.length + 1];
        for (int row = 0; row < slots.length; row++) {
            long layer = map.index(row) / length;
            slots[row] = ownedOnly && !map.owns(row) ? -1 : countAll ? (int) layer : Arrays.binarySearch(layers, layer);
            counts[slots[row] + 1]++;
        }
        int[][] chunkRows = new int[layers.length][];
        int[][] memoryRows = new int[layers.length][];
        Arrays.setAll(chunkRows, slot -> new int[counts[slot + 1]]);
        Arrays.setAll(memoryRows, slot -> new int[counts[slot + 1]]);
        int[] filled = new int[layers.length];
        for (int row = 0; row < slots.length; row++) {
            int slot = slots[row];
            if (slot >= 0) {
                chunkRows[slot][filled[slot]] = (int) (map.index(row) - layers[slot] * length);
                memoryRows[slot][filled[slot]++] = row;
            }
        }
        List<Span> spans = new ArrayList<>();
        for (int slot = 0; slot < layers.length; slot++) {
            // Rows may repeat, but no fragment may be larger than a chunk.
            for (int from = 0, to; from < filled[slot]; from = to) {
                to = (int) Math.min(filled[slot], from + length);
                spans.add(new Span(
                        layers[slot],
                        0,
                        to - from,
                        0,
                        part(chunkRows[slot], from, to),
                        part(memoryRows[slot], from, to)));
            }
        }
        return spans;
    }

    private static int[] part(int[] rows, int from, int to) {
        return to - from == rows.length ? rows : Arrays.copyOfRange(rows, from, to);
    }

    private static long[] layersInUse(IndexMap map, long length) {
        long[] layers = map.indices();
        Arrays.setAll(layers, row -> layers[row] / length);
        Arrays.sort(layers);
        return IntStream.range(0, layers.length)
                .filter(i -> i == 0 || layers[i] != layers[i - 1])
                .mapToLong(i -> layers[i])
                .toArray();
    }
}
