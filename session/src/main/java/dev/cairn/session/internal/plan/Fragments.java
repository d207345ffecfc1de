package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Selection;
import dev.cairn.api.internal.geometry.Strided;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/**
 * A table of fragments. A fragment is what one piece has of one chunk: a box, which its first and last cell in the chunk
 * describe, and in which one axis may be a list of rows.
 *
 * <p>A rank has two such tables. The <em>local</em> one has the fragments of its own pieces. The <em>assigned</em> one has
 * those of all ranks in the chunks that it owns.
 */
public final class Fragments extends Table {
    private static final int FIRST = KEY;
    private static final int LAST = KEY + 1;
    private static final int CELLS = KEY + 2;
    private static final int LIST_AXIS = KEY + 3;
    /** Where in {@link #lists} the rows in the chunk are; those in memory follow. */
    private static final int LISTS = KEY + 4;

    private static final int PEER = KEY + 5;
    private static final int NUMBER = KEY + 6;
    private static final int PIECE = KEY + 7;
    private static final int BASE = KEY + 8;

    private final List<int[]> lists = new ArrayList<>();

    public Fragments() {
        super(BASE + 2);
    }

    int add(int array, long chunk, int first, int last, int cells) {
        int row = add(array, chunk);
        set(row, FIRST, first);
        set(row, LAST, last);
        set(row, CELLS, cells);
        set(row, LIST_AXIS, -1);
        return row;
    }

    void setRows(int row, int axis, int[] inChunk, int[] inMemory) {
        set(row, LIST_AXIS, axis);
        set(row, LISTS, lists.size());
        lists.add(inChunk);
        lists.add(inMemory);
    }

    void setPiece(int row, int piece, long base) {
        set(row, PIECE, piece);
        setLong(row, BASE, base);
    }

    /** Adds a fragment of another table, under the numbers that its array and its piece have here. */
    int copy(Fragments other, int row, int array, int piece) {
        int copy = add(other, row, array);
        set(copy, PIECE, piece);
        if (!other.isBox(row)) {
            setRows(copy, get(copy, LIST_AXIS), other.rows(row, 0), other.rows(row, 1));
        }
        return copy;
    }

    public int cells(int row) {
        return get(row, CELLS);
    }

    boolean isBox(int row) {
        return get(row, LIST_AXIS) < 0;
    }

    /** The rank at the other end: of a local fragment, its chunk's owner; of an assigned one, the rank whose piece it is. */
    public int peer(int row) {
        return get(row, PEER);
    }

    /** What the two ends call a fragment. Within an array, local fragments have consecutive numbers. */
    public int number(int row) {
        return get(row, NUMBER);
    }

    /** The row of a local fragment, or -1. */
    public int rowOf(int array, int number) {
        int first = search(array, 0);
        long row = first < size() ? (long) first + number - number(first) : -1;
        return row >= first && row < size() && array((int) row) == array ? (int) row : -1;
    }

    public int piece(int row) {
        return get(row, PIECE);
    }

    private int[] rows(int row, int which) {
        return isBox(row) ? Strided.NO_ROWS : lists.get(get(row, LISTS) + which);
    }

    /** The fragment's cells in their chunk. */
    public Selection selection(int row, ChunkGrid grid) {
        long[] strides = grid.cellStrides();
        int[] offset = new int[strides.length];
        int[] size = new int[strides.length];
        int listAxis = get(row, LIST_AXIS);
        for (int axis = 0, first = get(row, FIRST), last = get(row, LAST); axis < strides.length; axis++) {
            int stride = (int) strides[axis];
            offset[axis] = first / stride;
            size[axis] = axis == listAxis
                    ? Math.max(rows(row, 0).length, rows(row, 1).length)
                    : last / stride - offset[axis] + 1;
            first %= stride;
            last %= stride;
        }
        return new Selection(offset, size, listAxis, rows(row, 0));
    }

    /** The fragment's cells in the memory of its piece. Of an assigned fragment, only if that is on this rank. */
    public Strided inMemory(int row, long[] strides) {
        return new Strided(getLong(row, BASE), strides, get(row, LIST_AXIS), rows(row, 1));
    }

    /** Of local fragments: tells the index rank of each chunk how many of its cells this rank has, or wants; negated for a list of rows. */
    public Outbox claims(ChunkRanks indexRanks) {
        Outbox outbox = new Outbox();
        for (int row = 0, end; row < size(); row = end) {
            end = endOfChunk(row);
            outbox.to(indexRanks.of(array(row), chunk(row)))
                    .number(array(row))
                    .number(chunk(row))
                    .signed(isBox(row) ? cellsOfChunk(row) : -cellsOfChunk(row));
        }
        return outbox;
    }

    /** The sum over the fragments of the chunk that starts at this row. */
    long cellsOfChunk(int start) {
        long cells = 0;
        for (int row = start, end = endOfChunk(start); row < end; row++) {
            cells += cells(row);
        }
        return cells;
    }

    /** Of local fragments: takes the answers to their claims. */
    public void takeOwners(List<Message> answers) {
        int row = 0;
        // Index ranks follow each other in the order of the chunks, so their answers come in the order of the claims.
        for (Message answer : answers) {
            for (Decoder in = answer.decoder(); in.hasMore(); ) {
                int owner = in.integer();
                for (int end = endOfChunk(row); row < end; row++) {
                    set(row, PEER, owner);
                    set(row, NUMBER, row);
                }
            }
        }
        if (row != size()) {
            throw new IllegalStateException(
                    "No index rank answered for chunk " + chunk(row) + " of array " + array(row));
        }
    }

    /** Of local fragments: describes each to its chunk's owner. A list of rows that several arrays share goes there once. */
    public Outbox describeToOwners(Outbox outbox, int rank) {
        Map<Integer, IdentityHashMap<int[], Integer>> sent = new HashMap<>();
        for (int row = 0; row < size(); row++) {
            Heartbeat.count(row);
            if (peer(row) != rank) {
                Encoder out = outbox.to(peer(row)).number(array(row)).number(chunk(row));
                out.number(get(row, FIRST))
                        .number(get(row, LAST))
                        .number(cells(row))
                        .number(row)
                        .signed(get(row, LIST_AXIS));
                if (!isBox(row)) {
                    IdentityHashMap<int[], Integer> known =
                            sent.computeIfAbsent(peer(row), owner -> new IdentityHashMap<>());
                    Integer number = known.putIfAbsent(rows(row, 0), known.size());
                    if (number == null) {
                        out.number(known.size() - 1).ints(rows(row, 0));
                    } else {
                        out.number(number);
                    }
                }
            }
        }
        return outbox;
    }

    /**
     * Of local fragments: returns the assigned ones, which are those that stay here and those that others have described. Only
     * those know their rows in the chunk from now on.
     *
     * @param heading reads what a sender had in its outbox before the descriptions
     */
    public Fragments assigned(List<Message> descriptions, int rank, ObjIntConsumer<Decoder> heading) {
        Fragments assigned = new Fragments();
        assigned.reserve(size());
        for (int row = 0; row < size(); row++) {
            if (peer(row) == rank) {
                assigned.copy(this, row, array(row), piece(row));
            }
        }
        for (int list = 0; list < lists.size(); list += 2) {
            lists.set(list, Strided.NO_ROWS);
        }
        for (Message message : descriptions) {
            Decoder in = message.decoder();
            heading.accept(in, message.from());
            for (List<int[]> known = new ArrayList<>(); in.hasMore(); ) {
                assigned.addDescribed(in, message.from(), known);
            }
        }
        assigned.sort();
        return assigned;
    }

    private void addDescribed(Decoder in, int from, List<int[]> known) {
        int row = add(in.integer(), in.number(), in.integer(), in.integer(), in.integer());
        set(row, PEER, from);
        set(row, NUMBER, in.integer());
        int axis = (int) in.signed();
        if (axis >= 0) {
            int list = in.integer();
            if (list == known.size()) {
                known.add(in.ints());
            }
            setRows(row, axis, known.get(list), Strided.NO_ROWS);
        }
    }

    /** Gives each chunk a rank. */
    public interface ChunkRanks {
        int of(int array, long chunk);
    }
}
