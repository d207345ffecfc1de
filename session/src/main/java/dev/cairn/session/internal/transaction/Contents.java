package dev.cairn.session.internal.transaction;

import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Piece;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.mapper.internal.Mapper;
import dev.cairn.session.internal.safeguard.Safeguard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * All that one rank puts into a commit: its objects as they are now, and the writes and tags of its transaction.
 *
 * @param arrays those of the objects, in their order, and then the writes
 * @param findings the slips in them that the program has not allowed
 */
public record Contents(
        List<Piece> pieces, List<Contribution> arrays, Map<String, String> tags, List<Finding> findings) {

    public static Contents gather(
            Mapper mapper,
            ManagedObjects managed,
            Transaction transaction,
            Safeguard safeguard,
            Function<List<Object>, List<Piece>> describe) {
        List<Object> objects = prepare(mapper, managed);
        List<Piece> pieces = describe.apply(objects);
        List<Contribution> arrays = new ArrayList<>();
        for (int number = 0; number < pieces.size(); number++) {
            Heartbeat.count(number);
            addArrays(pieces.get(number), arrays);
        }
        arrays.addAll(transaction.writes());
        List<Finding> findings = new ArrayList<>(transaction.findings());
        Predicate<Object> isManaged = managed::contains;
        Consumer<Finding> found = findings::add;
        for (int number = 0; number < objects.size(); number++) {
            Heartbeat.count(number);
            mapper.checkStored(objects.get(number)).ifPresent(found);
            mapper.checkReferences(
                    objects.get(number), pieces.get(number).record().group(), isManaged, found);
        }
        findings.addAll(managed.undoneChanges(mapper::groupOf));
        return new Contents(pieces, arrays, transaction.tags(), safeguard.screen(findings));
    }

    /** Runs every {@code @PreCommit} first, because one object's may change another, or add to the transaction. */
    private static List<Object> prepare(Mapper mapper, ManagedObjects managed) {
        Set<Object> prepared = Collections.newSetFromMap(new IdentityHashMap<>());
        while (true) {
            int before = prepared.size();
            List<Object> objects = managed.list();
            for (Object state : objects) {
                if (mapper.hasPreCommit(state) && prepared.add(state)) {
                    mapper.preCommit(state);
                }
                Heartbeat.beat();
            }
            if (prepared.size() == before) {
                return objects;
            }
        }
    }

    private static void addArrays(Piece piece, List<Contribution> arrays) {
        long[] last = {};
        for (ArrayPiece array : piece.arrays()) {
            String rowsKey =
                    array.region() instanceof Rows ? rowsKey(piece.record().group(), array.decomposition()) : "";
            long[] dimensions = array.cells().dimensions();
            last = Arrays.equals(dimensions, last) ? last : dimensions;
            arrays.add(new Contribution(
                    array.path(), array.traits(), array.decomposition(), rowsKey, array.region(), last, false, array));
        }
    }

    /** The same contents with other sources for their arrays. */
    public Contents with(List<Contribution> others) {
        return new Contents(pieces, others, tags, findings);
    }

    /** The arrays that are no members of an object. */
    public List<Contribution> writes() {
        int first = 0;
        for (Piece piece : pieces) {
            first += piece.arrays().size();
        }
        return arrays.subList(first, arrays.size());
    }

    /** What the file keeps of the objects, and of who made each write. An index map for each write would be too large. */
    public List<PieceRecord> records() {
        List<PieceRecord> records = new ArrayList<>(pieces.size());
        for (Piece piece : pieces) {
            records.add(piece.record());
        }
        for (Contribution write : writes()) {
            Heartbeat.count(records.size());
            if (!(write.region() instanceof IndexMap)) {
                records.add(
                        new PieceRecord(write.path(), new TreeMap<>(Map.of("", write.region())), Map.of(), Set.of()));
            }
        }
        return records;
    }

    /** These contents with every {@link Rows} replaced, in the order in which they are appended. */
    public Contents placeRows(BiFunction<String, Rows, Rows> place) {

        List<Piece> placedPieces = new ArrayList<>(pieces);
        List<Contribution> placedArrays = new ArrayList<>(arrays);
        int next = 0;
        for (int number = 0; number < pieces.size(); number++) {
            Heartbeat.count(number);
            Piece piece = pieces.get(number);
            PieceRecord record = piece.record();
            if (record.hasRows()) {
                SortedMap<String, Region> regions = new TreeMap<>(record.regions());
                regions.replaceAll((name, region) ->
                        region instanceof Rows rows ? place.apply(rowsKey(record.group(), name), rows) : region);
                PieceRecord placed = new PieceRecord(record.group(), regions, record.values(), record.nullArrays());
                placedPieces.set(number, new Piece(placed, piece.attributes(), piece.arrays()));
                for (int i = 0; i < piece.arrays().size(); i++) {
                    ArrayPiece array = piece.arrays().get(i);
                    placedArrays.set(
                            next + i,
                            arrays.get(next + i).on(regions.getOrDefault(array.decomposition(), array.region())));
                }
            }
            next += piece.arrays().size();
        }
        for (; next < arrays.size(); next++) {
            Heartbeat.count(next);
            Contribution write = arrays.get(next);
            if (write.region() instanceof Rows rows) {
                placedArrays.set(next, write.on(place.apply(write.rowsKey(), rows)));
            }
        }
        return new Contents(placedPieces, placedArrays, tags, findings);
    }

    /** No path has a double slash, so this key is never that of a write. */
    private static String rowsKey(String group, String decomposition) {
        return group + "//" + decomposition;
    }
}
