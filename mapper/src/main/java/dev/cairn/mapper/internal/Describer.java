package dev.cairn.mapper.internal;

import dev.cairn.api.LayoutException;
import dev.cairn.api.Limits;
import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Piece;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.mapper.internal.table.RowArray;
import dev.cairn.mapper.internal.table.TableCommit;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Generators;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the objects of a commit. */
final class Describer {
    /** Objects of one group mostly follow each other, and then share the texts of their paths. */
    private @Nullable ClassMapping lastMapping;

    private String lastGroup = "";
    private String[] paths = {};

    @SuppressWarnings("ReferenceEquality") // To compare two mappings would cost more than it saves.
    private String groupOf(ClassMapping mapping, Object state) {
        String group = mapping.groupOf(state);
        if (mapping != lastMapping || !group.equals(lastGroup)) {
            lastMapping = mapping;
            lastGroup = group;
            paths = new String[mapping.arrays().size()];
            for (int number = 0; number < paths.length; number++) {
                paths[number] =
                        group + "/" + mapping.arrays().get(number).member().name();
            }
        }
        return lastGroup;
    }

    /** The piece lacks its columns until the tables are described. */
    Piece describe(ClassMapping mapping, Object state, TableCommit tables) {
        String group = groupOf(mapping, state);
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
        for (int number = 0; number < paths.length; number++) {
            ArrayMember each = mapping.arrays().get(number);
            Object array = each.member().get(state);
            if (array == null && each.member().nullable()) {
                nullArrays.add(each.member().name());
            } else {
                arrays.add(array(each, array, regions.get(each.on()), group, paths[number]));
            }
        }
        Map<String, Value> perPiece = mapping.marks();
        if (!mapping.perPiece().isEmpty()) {
            perPiece = values(mapping.perPiece(), state, group);
            perPiece.replaceAll((name, value) -> value.listed());
            perPiece.putAll(mapping.marks());
        }
        boolean plain = mapping.tables().isEmpty();
        Piece piece = new Piece(
                new PieceRecord(group, regions, perPiece, plain && nullArrays.isEmpty() ? Set.of() : nullArrays),
                plain && mapping.attributes().isEmpty() ? Map.of() : values(mapping.attributes(), state, group),
                arrays);
        for (TableMember table : mapping.tables()) {
            addTable(table, state, piece, tables);
        }
        return piece;
    }

    private static void addTable(TableMember table, Object state, Piece piece, TableCommit tables) {
        Member member = table.member();
        String group = piece.record().group();
        Object container = member.get(state);
        Region region = table.on().isEmpty() ? null : piece.record().regions().get(table.on());
        if (container == null && member.nullable()) {
            piece.record().nullArrays().add(member.name());
            return;
        }
        checkPlaced(member, container, table.on(), region, group);
        if (container != null
                && (isViewOfMap(container.getClass()) || (Containers.hasComparator(container) && !member.isFinal()))) {
            throw new MappingException(
                    member.label(group)
                            + " is a view of a map, or has a comparator and is not final, so a load could not make it again; keep the rows in a list");
        }
        RowArray rows = RowArray.of(container == null ? List.of() : container, table.depth(), member.label(group));
        if (region != null) {
            table.checkFits(rows, region, group);
        } else if (table.hasOwnRows()) {
            region = Rows.of((int) rows.size());
            piece.record().regions().put(member.name(), region);
        } else {
            region = ArrayMember.whole(rows.dimensions());
        }
        tables.add(
                table.spec(),
                piece,
                member.name(),
                member.label(group),
                state,
                table.hasOwnRows() ? member.name() : table.on(),
                region,
                rows);
    }

    private static boolean isViewOfMap(Class<?> type) {
        return Reflection.isJdk(type) && Map.class.isAssignableFrom(type.getNestHost());
    }

    /** Shows the tables what an object stores by itself, and a row must therefore not hold. */
    static void addMembers(ClassMapping mapping, Object state, TableCommit tables) {
        mapping.storedMembers().forEach(member -> {
            boolean isTable =
                    mapping.tables().stream().anyMatch(table -> table.member().equals(member));
            tables.addMember(
                    () -> isTable ? Stream.ofNullable(member.get(state)) : partsOf(member.get(state), 0),
                    member.label());
        });
    }

    /** Refuses a generator that is in two pieces, each of which would get its stream after a restart on other ranks. */
    static void checkOwnGenerators(ClassMapping mapping, Object state, IdentityHashMap<Object, Object> holders) {
        for (ValueMember each : mapping.perPiece()) {
            Member member = each.member();
            if (each.hasGenerators()
                    && partsOf(member.get(state), 0)
                            .anyMatch(part -> Generators.isGenerator(part.getClass())
                                    && holders.computeIfAbsent(part, key -> state) != state)) {
                throw new MappingException(member.label(mapping.groupOf(state))
                        + " has the generator of another piece, so two ranks could get the same stream;"
                        + " give each piece its own, or store it once, in an object of which each rank has one");
            }
        }
    }

    /** A value, and all that its arrays, collections and records hold. */
    private static Stream<Object> partsOf(@Nullable Object value, int depth) {
        Stream<?> inner = Stream.empty();
        if (value == null || depth > Limits.VALUE_DEPTH) {
            return Stream.empty();
        } else if (value instanceof Object[] || value instanceof Collection || value instanceof Map) {
            inner = Stream.of(Containers.items(value));
        } else if (value.getClass().isRecord()) {
            inner = Reflection.componentFields(value.getClass()).stream()
                    .filter(Field::trySetAccessible)
                    .map(field -> Reflection.get(field, value));
        }
        return Stream.concat(Stream.of(value), inner.flatMap(part -> partsOf(part, depth + 1)));
    }

    private static void checkPlaced(
            Member member, @Nullable Object array, String on, @Nullable Region region, String group) {
        if (array == null && (region == null || !RegionShape.of(region).isEmpty())) {
            throw member.isNull(group);
        }
        if (region == null && !on.isEmpty()) {
            throw new MappingException(
                    member.label(group) + " is on " + Names.quote(on) + ", which is null; set both, or neither");
        }
    }

    private static ArrayPiece array(
            ArrayMember each, @Nullable Object array, @Nullable Region region, String group, String path) {
        Member member = each.member();
        checkPlaced(member, array, each.on(), region, group);
        Cells cells = array == null ? each.noCells() : member.cellsOf(array, group);
        Region placed = region == null ? ArrayMember.whole(replicatedShape(each, cells, member.label(group))) : region;
        return new ArrayPiece(path, each.traits(), each.on(), placed, cells);
    }

    private static long[] replicatedShape(ArrayMember each, Cells cells, String label) {
        long[] dimensions = cells.dimensions();
        ArrayTraits traits = each.traits();
        int first = traits.firstCellAxis();
        long[] oneCell = traits.withComponents(new long[] {1});
        long[] last = Arrays.copyOfRange(oneCell, first + 1, oneCell.length);
        long[] shape = {cells.length() / traits.perCell()};
        if (dimensions.length > first + 1) {
            int axes = dimensions.length - last.length;
            // A nested array with no rows does not show the lengths of its last axes.
            boolean apart = axes > first
                    && (cells.length() == 0
                            || Arrays.equals(dimensions, axes, dimensions.length, last, 0, last.length));
            shape = Arrays.copyOfRange(dimensions, first, apart ? axes : dimensions.length);
            if (!apart) {
                shape[shape.length - 1] /= Strided.product(last);
                shape = shape[shape.length - 1] == 1 ? Arrays.copyOf(shape, shape.length - 1) : shape;
            }
        }
        if (cells.length() > 0
                && !Arrays.equals(traits.levels(traits.withComponents(shape), dimensions.length), dimensions)) {
            throw new LayoutException(label + " has the dimensions " + Arrays.toString(dimensions)
                    + ", which do not hold cells of " + traits.perCell() + " components; resize it");
        }
        return shape;
    }

    private static Map<String, Value> values(List<ValueMember> members, Object state, String group) {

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
