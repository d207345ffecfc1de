package dev.cairn.mapper.internal;

import dev.cairn.api.LayoutException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Piece;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.RegionShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads an object for a commit. */
final class Describer {
    private Describer() {}

    static Piece describe(ClassMapping mapping, Object state) {
        String group = mapping.groupOf(state);
        StateCheck.check(mapping, state, group);
        SortedMap<String, Region> regions = new TreeMap<>();
        for (Member member : mapping.regions()) {
            if (member.get(state) instanceof Region region) {
                regions.put(member.name(), region);
            } else if (!member.nullable()) {
                throw member.isNull(group);
            }
        }
        List<ArrayPiece> arrays = new ArrayList<>(mapping.arrays().size());
        Set<String> nullArrays = new TreeSet<>();
        for (ArrayMember each : mapping.arrays()) {
            Object array = each.member().get(state);
            if (array == null && each.member().nullable()) {
                nullArrays.add(each.member().name());
            } else {
                arrays.add(array(each, array, regions.get(each.on()), group));
            }
        }
        PieceRecord record = new PieceRecord(
                group, regions, values(mapping.perPiece(), state, group), nullArrays.isEmpty() ? Set.of() : nullArrays);
        return new Piece(record, values(mapping.attributes(), state, group), arrays);
    }

    private static ArrayPiece array(ArrayMember each, @Nullable Object array, @Nullable Region region, String group) {
        Member member = each.member();
        if (array == null && (region == null || !RegionShape.of(region).isEmpty())) {
            throw member.isNull(group);
        }
        String label = member.label(group);
        if (region == null && !each.traits().replicated()) {
            throw new MappingException(
                    label + " is on " + Names.quote(each.on()) + ", which is null; set both, or neither");
        }
        Cells cells = array == null ? each.noCells() : Cells.of(array, label);
        return new ArrayPiece(
                group + "/" + member.name(),
                each.traits(),
                each.on(),
                region == null ? ArrayMember.whole(replicatedShape(each, cells, label)) : region,
                cells);
    }

    private static long[] replicatedShape(ArrayMember each, Cells cells, String label) {
        long[] dimensions = cells.dimensions();
        int components = each.traits().components();
        boolean flat = dimensions.length == 1;
        // A nested array with no rows does not show the length of its last axis.
        boolean fits = components == 0
                || (flat
                        ? cells.length() % components == 0
                        : cells.length() == 0 || dimensions[each.componentAxis(dimensions.length)] == components);
        if (!fits) {
            throw new LayoutException(label + " has the dimensions " + Arrays.toString(dimensions)
                    + ", which do not hold cells of " + components + " components; resize it");
        }
        return flat ? new long[] {cells.length() / each.perCell()} : each.withoutComponents(dimensions);
    }

    private static Map<String, Value> values(List<ValueMember> members, Object state, String group) {
        if (members.isEmpty()) {
            return Map.of();
        }
        Map<String, Value> values = new LinkedHashMap<>();
        for (ValueMember each : members) {
            Value value = each.read(state, group);
            if (value instanceof Value.Null && !each.member().nullable()) {
                throw each.member().isNull(group);
            }
            values.put(each.member().name(), value);
        }
        return values;
    }
}
