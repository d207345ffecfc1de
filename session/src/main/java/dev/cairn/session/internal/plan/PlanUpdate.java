package dev.cairn.session.internal.plan;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.geometry.ChunkGrid;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.Placer;
import dev.cairn.storage.internal.catalog.IndexRanks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The stages that turn one commit's plan into the next one's, in the order of their methods. An array whose pieces are
 * unchanged on all ranks keeps its rows, so a changed particle count does not plan the mesh again. The others are planned
 * anew, and numbered after those.
 */
public final class PlanUpdate {
    private final CommitPlan old;
    private final List<PieceShape> pieces;
    private final int rank;
    private final int ranks;
    private final Map<String, Integer> numbers = new HashMap<>();
    /** For each piece of the old plan, its place among the present ones, if its array is unchanged. */
    private final int[] moved;

    private final Placement[] placements;
    private final BitSet newPieces = new BitSet();
    private final List<Schema.Planned> arrays = new ArrayList<>();
    private final List<IndexRanks.Range> newRanges = new ArrayList<>();
    private final Fragments local = new Fragments();
    private final Fragments assigned = new Fragments();

    public PlanUpdate(CommitPlan old, List<PieceShape> pieces, int rank, int ranks) {
        this.old = old;
        this.pieces = pieces;
        this.rank = rank;
        this.ranks = ranks;
        moved = new int[old.pieces().size()];
        placements = new Placement[pieces.size()];
        old.arrays().forEach(array -> numbers.put(array.description().path(), numbers.size()));
    }

    /** The old numbers of the arrays whose pieces have changed on this rank. */
    public BitSet changedArrays() {
        // Chains the old pieces of each array. Places count from 1, so that 0 ends a chain.
        int[] upcoming = new int[numbers.size()];
        int[] next = new int[moved.length];
        for (int piece = moved.length - 1; piece >= 0; piece--) {
            Heartbeat.count(piece);
            int array = numberOf(old.pieces().get(piece));
            next[piece] = upcoming[array];
            upcoming[array] = piece + 1;
        }
        BitSet changed = new BitSet();
        for (int piece = 0; piece < pieces.size(); piece++) {
            Heartbeat.count(piece);
            int array = numberOf(pieces.get(piece));
            int before = array < 0 ? -1 : upcoming[array] - 1;
            if (before >= 0 && old.pieces().get(before).isSameAs(pieces.get(piece))) {
                moved[before] = piece;
                placements[piece] = old.placement(before);
                upcoming[array] = next[before];
            } else if (array >= 0) {
                changed.set(array);
            }
        }
        IntStream.range(0, upcoming.length).filter(array -> upcoming[array] > 0).forEach(changed::set);
        return changed;
    }

    private int numberOf(PieceShape piece) {
        return numbers.getOrDefault(piece.path(), -1);
    }

    /** Keeps all but the arrays that have changed on any rank. Returns this rank's part of the schema of those to be planned. */
    public Schema keepAllBut(BitSet changed) {
        int[] renumbered = new int[numbers.size()];
        numbers.clear();
        for (int array = 0; array < renumbered.length; array++) {
            renumbered[array] = changed.get(array) ? -1 : addArray(old.planned().get(array), IndexRanks.Range.NONE);
        }
        keep(old.local(), renumbered, local);
        keep(old.assigned(), renumbered, assigned);
        Schema schema = new Schema(arrays.size());
        Placer placer = new Placer();
        for (int number = 0; number < pieces.size(); number++) {
            Heartbeat.count(number);
            PieceShape piece = pieces.get(number);
            if (numberOf(piece) < 0) {
                newPieces.set(number);
                placements[number] = placer.place(piece.path(), piece.traits(), piece.region(), piece.dimensions());
                schema.add(piece, placements[number], rank);
            }
        }
        return schema;
    }

    private void keep(Fragments from, int[] renumbered, Fragments to) {
        for (int row = 0; row < from.size(); row++) {
            if (renumbered[from.array(row)] >= 0) {
                // The piece of another rank's fragment is 0, and is never used.
                to.copy(from, row, renumbered[from.array(row)], moved[from.piece(row)]);
            }
        }
    }

    private int addArray(Schema.Planned array, IndexRanks.Range toPlan) {
        numbers.put(array.stored().description().path(), arrays.size());
        arrays.add(array);
        newRanges.add(toPlan);
        return arrays.size() - 1;
    }

    /** Takes what rank 0 has decided of the schema, and returns the local fragments of the arrays in it. */
    public Fragments split(Decoder decided) {
        decided.list(Schema.Planned::decode).forEach(array -> addArray(array, array.range()));
        Splitter splitter = new Splitter(true, newPieces.cardinality());
        BitSet seen = new BitSet();
        for (int piece = newPieces.nextSetBit(0); piece >= 0; piece = newPieces.nextSetBit(piece + 1)) {
            Heartbeat.count(piece);
            int array = numberOf(pieces.get(piece));
            if (!pieces.get(piece).traits().replicated()
                    || (arrays.get(array).firstRank() == rank && !seen.get(array))) {
                splitter.add(piece, placements[piece], array, arrays.get(array).grid());
            }
            seen.set(array);
        }
        return splitter.fragments();
    }

    /** Those of the arrays that are being planned. */
    public IndexRanks indexRanks() {
        return new IndexRanks(newRanges, ranks);
    }

    /** Checks that the fragments of all ranks tile the new arrays, and adds their rows. */
    public CommitPlan finish(Fragments newLocal, Claims claims, Fragments newAssigned) {
        List<ChunkGrid> grids = arrays.stream().map(Schema.Planned::grid).toList();
        Coverage.checkChunks(claims, grids, indexRanks(), rank);
        for (int row = 0; row < newAssigned.size(); row = newAssigned.endOfChunk(row)) {
            Coverage.checkCells(newAssigned, row, grids.get(newAssigned.array(row)));
        }
        return new CommitPlan(
                arrays, pieces, placements, append(local, newLocal), append(assigned, newAssigned), ranks);
    }

    private static Fragments append(Fragments kept, Fragments added) {
        if (kept.size() == 0) {
            return added;
        }
        for (int row = 0; row < added.size(); row++) {
            kept.copy(added, row, added.array(row), added.piece(row));
        }
        return kept;
    }
}
