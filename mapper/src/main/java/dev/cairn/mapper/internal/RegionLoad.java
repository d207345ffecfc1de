package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import dev.cairn.api.LimitException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.mapper.internal.types.Reflection;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which regions a load reads. */
final class RegionLoad {
    private final FillPlan plan;
    private boolean hasBlock;
    private boolean hasCells;
    private boolean hasBox;

    RegionLoad(FillPlan plan) {
        this.plan = plan;
    }

    /** A {@code Block} or an {@code IndexMap}, which the application chooses before a load. */
    static @Nullable Region chosen(Member member, Object state, String group) {
        Region region = (Region) member.get(state);
        if (region == null && !member.nullable()) {
            throw new MappingException(member.label(group) + " is null, but says which cells to load; set it first,"
                    + " or create the objects with load(" + Reflection.nameOf(state.getClass()) + ".class)");
        }
        return region;
    }

    /** The regions by name, without those for which there is nothing to read. */
    Map<String, Region> decide() {
        Map<String, Region> regions = new HashMap<>();
        Object state = plan.state;
        for (Member member : plan.mapping.regions()) {
            if (member.type() != Rows.class) {
                Region region = state == null ? ofPiece(member) : chosen(member, state, plan.group.path());
                hasBlock |= member.type() == Block.class;
                hasBox |= region instanceof Block;
                hasCells |= region instanceof Block block && !block.isEmpty();
                if (region != null) {
                    regions.put(member.name(), region);
                }
            }
        }
        for (Member member : plan.mapping.regions()) {
            Region rows = member.type() == Rows.class ? rows(member) : null;
            if (rows != null) {
                regions.put(member.name(), rows);
            }
        }
        return regions;
    }

    private @Nullable Region rows(Member member) {
        String name = plan.find(member, plan.group.rowTotals()::containsKey);
        // Cells that were stored on another kind of region belong to no piece's rows, but can be shared out.
        boolean shareable = name == null && !hasBlock && plan.state != null;
        if (plan.match.piece() != null && !shareable && !isSharedOut(member)) {
            return ofPiece(member);
        }
        Long total = storedLength(member);
        if (total == null && name != null) {
            total = plan.group.rowTotals().get(name);
        }
        if (total == null) {
            absent(member);
            return null;
        }
        Rows rows = unmatched(member, total);
        plan.assign(member, rows);
        return rows;
    }

    /** The rows of a table that is stored under a name; null if its piece was stored without it. */
    @Nullable
    Rows ofTable(Member table, String name, long total) {
        PieceRecord piece = plan.match.piece();
        if (piece != null && plan.group.rowTotals().containsKey(name) && !isSharedOut(table)) {
            return piece.regions().get(name) instanceof Rows rows ? rows : null;
        }
        if (plan.state == null) {
            throw plan.refuse(
                    table,
                    "is not stored with rows for each piece; persist objects of your own choice, and load those");
        }
        return unmatched(table, total);
    }

    /** Rows that are to be routed begin in even shares. */
    private boolean isSharedOut(Member rows) {
        return plan.routes(rows) && plan.state != null;
    }

    private Rows unmatched(Member member, long total) {
        if (isSharedOut(member)) {
            return share(member, total);
        }
        // A piece whose blocks were all null may have had rows, which would be lost.
        if (hasCells || (hasBlock && !hasBox && total > 0)) {
            throw plan.refuse(
                    member,
                    "belongs to one piece, but no stored piece has this object's blocks; restart with the same"
                            + " blocks, add a @Route method, or create the objects with load("
                            + Reflection.nameOf(plan.mapping.type())
                            + ".class)");
        }
        return hasBlock ? Rows.of(0, 0, total) : share(member, total);
    }

    private @Nullable Region ofPiece(Member member) {
        Map<String, Region> stored = Objects.requireNonNull(plan.match.piece()).regions();
        String name = plan.find(member, stored::containsKey);
        Region region = name == null ? null : stored.get(name);
        if (region == null) {
            absent(member);
            return null;
        }
        if (!member.type().isInstance(region)) {
            throw plan.refuse(
                    member,
                    "is stored as " + region + ", which is no " + member.type().getSimpleName()
                            + "; declare it as it was stored");
        }
        plan.assign(member, region);
        return region;
    }

    /** A null region leaves no trace of its own, but its arrays were null with it, or other pieces had rows. */
    private void absent(Member member) {
        PieceRecord piece = plan.match.piece();
        Set<String> nullArrays = piece == null ? plan.group.nullArrays() : piece.nullArrays();
        boolean wasNull = member.storedName(plan.group.rowTotals()::containsKey) != null
                || Stream.concat(
                                arraysOn(member).map(ArrayMember::member),
                                plan.mapping.tables().stream()
                                        .filter(table -> table.on().equals(member.name()))
                                        .map(TableMember::member))
                        .anyMatch(array -> array.storedName(nullArrays::contains) != null);
        if (wasNull && member.nullable()) {
            plan.assign(member, null);
        } else {
            plan.missing(member);
        }
    }

    private @Nullable Long storedLength(Member rows) {
        Map<String, ArrayDescription> stored = plan.group.arrays();
        for (ArrayMember array : arraysOn(rows).toList()) {
            String name = ArrayLoad.storedName(plan, array);
            ArrayDescription description = name == null ? null : stored.get(name);
            if (description != null) {
                long[] shape = ArrayLoad.cellShape(plan, array, description);
                if (shape.length != 1) {
                    throw plan.refuse(
                            array.member(),
                            "is stored with the shape " + Arrays.toString(description.shape())
                                    + ", which is not one of rows; check its components and its decomposition");
                }
                return shape[0];
            }
        }
        for (TableMember table : plan.mapping.tables()) {
            String name = table.on().equals(rows.name()) ? TableLoad.storedName(plan, table) : null;
            if (name != null && !plan.group.table().apply(name).columns().isEmpty()) {
                return TableLoad.columns(plan, table, name).rowsAt(name);
            }
        }
        return null;
    }

    private Stream<ArrayMember> arraysOn(Member region) {
        return plan.mapping.arrays().stream().filter(array -> array.on().equals(region.name()));
    }

    private Rows share(Member member, long total) {
        long holder = plan.match.holder();
        long each = total / plan.match.holders();
        long longer = total % plan.match.holders();
        long count = each + (holder < longer ? 1 : 0);
        if (count > Integer.MAX_VALUE) {
            throw new LimitException(member.label(plan.group.path()) + " would get " + count
                    + " rows, more than one piece holds; restart with more ranks or more pieces");
        }
        return Rows.of((int) count, holder * each + Math.min(holder, longer), total);
    }
}
