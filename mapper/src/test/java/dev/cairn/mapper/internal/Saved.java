package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import dev.cairn.api.IndexMap;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Piece;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.mapper.internal.table.TableCommit;
import dev.cairn.mapper.internal.types.TypeRules;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The description of one object, offered back as a checkpoint that holds only this piece. */
record Saved(Piece piece, StoredGroup group) {
    static final Mapper MAPPER = new Mapper(TypeRules.NONE);
    static final Match UNMATCHED = new Match(null, 0, 1);

    static Saved of(Object state) {
        Piece piece = describe(state);
        PieceRecord record = piece.record();
        Map<String, ArrayDescription> arrays = new HashMap<>();
        for (ArrayPiece array : piece.arrays()) {
            arrays.put(
                    array.path().substring(record.group().length() + 1),
                    new ArrayDescription(
                            array.path(), array.traits(), array.traits().withComponents(shape(array.region()))));
        }
        Map<String, Long> totals = new HashMap<>();
        record.regions().forEach((name, region) -> {
            if (region instanceof Rows rows) {
                totals.put(name, rows.total());
            }
        });
        return new Saved(
                piece,
                new StoredGroup(
                        record.group(),
                        1,
                        piece.attributes(),
                        arrays,
                        record.nullArrays(),
                        Set.copyOf(record.valueNames()),
                        totals,
                        Set.of(),
                        name -> new StoredTable(Map.of(), Map.of()),
                        null));
    }

    static Piece describe(Object state) {
        return MAPPER.describe(state, new TableCommit());
    }

    Match match() {
        return new Match(piece.record(), 0, 1);
    }

    static Block box(long... shape) {
        return Block.of(shape, new long[shape.length], shape);
    }

    private static long[] shape(Region region) {
        if (region instanceof Block block) {
            return block.shape();
        }
        return new long[] {region instanceof Rows rows ? rows.total() : ((IndexMap) region).total()};
    }

    Filling fill(Object state) {
        return fill(state, match());
    }

    Filling fill(Object state, Match match) {
        return MAPPER.fill(state, group, match);
    }

    /** Loads into an object, and returns the notes. */
    List<String> load(Object state) {
        Filling filling = fill(state);
        complete(filling);
        return notesOf(filling);
    }

    /** All that a load has to say of an object. */
    static List<String> notesOf(Filling filling) {
        return Stream.of(
                        filling.notes().stream(),
                        filling.findings().stream()
                                .map(finding -> finding.problem()
                                        + (finding.slip() == Slip.MIXED_STATE
                                                ? ", and was left at its default."
                                                : ".")),
                        filling.leftOut().values().stream().map(sentence -> sentence + "."))
                .flatMap(notes -> notes)
                .toList();
    }

    <T> T create(Class<T> type) {
        return type.cast(complete(MAPPER.create(type, group, match())));
    }

    /** Copies the cells in memory order, which is right for targets laid out like their sources. */
    Object complete(Filling filling) {
        for (ArrayPiece target : filling.targets()) {
            Cells source = piece.arrays().stream()
                    .filter(array -> array.path().equals(target.path()))
                    .findFirst()
                    .orElseThrow()
                    .cells();
            for (long i = 0; i < Math.min(source.length(), target.cells().length()); i++) {
                target.cells()
                        .setBits(
                                i,
                                source.type()
                                        .widen(source.bits(i), target.traits().type()));
            }
        }
        Object state = filling.apply(Collections.newSetFromMap(new IdentityHashMap<>()));
        filling.finish();
        return state;
    }
}
