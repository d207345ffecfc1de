package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import dev.cairn.api.LayoutException;
import dev.cairn.api.Limits;
import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.ArrayDescription;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.Cells;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.geometry.RegionKind;
import dev.cairn.api.internal.geometry.RegionShape;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which arrays a load fills: the ones that an object has, or new ones. */
final class ArrayLoad {
    private ArrayLoad() {}

    static void decide(FillPlan plan, Map<String, Region> regions) {
        int taken = 0;
        for (ArrayMember array : plan.mapping.arrays()) {
            decide(plan, array, regions.get(array.on()));
            taken += plan.group.arrays().containsKey(array.member().name()) ? 1 : 0;
        }
        if (taken < plan.group.arrays().size()) {
            plan.leaveOut(
                    "array", plan.group.arrays().keySet(), plan.mapping.arrays(), array -> storedName(plan, array));
        }
    }

    static @Nullable String storedName(FillPlan plan, ArrayMember array) {
        for (String name : array.member().names()) {
            if (plan.group.arrays().containsKey(name) || plan.group.nullArrays().contains(name)) {
                return name;
            }
        }
        return null;
    }

    /** The stored shape without the member's component axis, which must be there. */
    static long[] cellShape(FillPlan plan, ArrayMember array, ArrayDescription stored) {
        ArrayTraits traits = array.traits();
        long[] shape = stored.shape();
        if (traits.extraAxes() == 0 && stored.traits().form().folded() == 0 && shape.length > 0) {
            return shape;
        }
        // Three cells of three components have one shape in either order.
        boolean transposed =
                stored.traits().components() > 0 && stored.traits().componentsFirst() != traits.componentsFirst();
        boolean isText =
                stored.traits().form().folded() > 0 && !stored.traits().type().isFloating();
        if (isText
                || shape.length <= traits.extraAxes()
                || (traits.components() > 0 && transposed)
                || !Arrays.equals(traits.withComponents(traits.withoutComponents(shape)), shape)) {
            throw plan.refuse(
                    array.member(),
                    "is declared as " + traits + ", but stored as " + stored.traits() + ", of shape "
                            + Arrays.toString(shape) + "; declare its components as they were stored");
        }
        return traits.withoutComponents(shape);
    }

    static void decide(FillPlan plan, ArrayMember array, @Nullable Region region) {
        Member member = array.member();
        String found = storedName(plan, array);
        if (found == null) {
            plan.missing(member);
            return;
        }
        Adapter adapter = plan.adapter(member);
        plan.noteName(member, found);
        ArrayDescription stored = plan.group.arrays().get(found);
        PieceRecord piece = plan.match.piece();
        if (stored == null || (piece != null && piece.nullArrays().contains(found))) {
            plan.checkNullable(member);
            plan.replaceArray(member);
            plan.assign(member, null);
            return;
        }
        if (region == null && !array.traits().replicated()) {
            String problem = "is on " + Names.quote(array.on()) + ", which is null or not stored";
            if (!member.nullable()) {
                throw adapter.refuse(problem + "; set that first, or mark the array @Nullable");
            }
            adapter.keep(problem);
            return;
        }
        adapter.widen(stored.traits().type(), array.traits().type());
        String units = stored.traits().units();
        if (!units.isEmpty() && !units.equals(array.traits().units())) {
            adapter.slip(
                    Slip.CHANGED_UNITS,
                    "is stored in " + Names.quote(units) + ", not "
                            + Names.quote(array.traits().units()) + ", and was not converted",
                    "Declare the stored units, or convert the numbers after the load");
        }
        long[] cellShape = cellShape(plan, array, stored);
        Region target = region == null ? whole(adapter, array, cellShape) : region;
        if (member.nullable()) {
            plan.optionalPaths.add(stored.path());
        }
        plan.targets.add(new ArrayPiece(
                stored.path(),
                array.traits(),
                array.on(),
                array.loadGhosts() ? ArrayMember.withInnerGhosts(target) : target,
                cells(plan, array, target)));
        plan.given.add(plan.objects.containsKey(member.field()) ? null : plan.present(member));
    }

    private static Block whole(Adapter adapter, ArrayMember array, long[] cellShape) {
        long[] shape = array.traits().withComponents(cellShape);
        if (cellShape.length > Limits.AXES || array.traits().levels(shape, array.depth()).length != array.depth()) {
            throw adapter.refuse("is nested " + array.depth() + " deep, but stored with the shape "
                    + Arrays.toString(shape) + "; declare it as it was stored");
        }
        return ArrayMember.whole(cellShape);
    }

    private static Cells cells(FillPlan plan, ArrayMember array, Region region) {
        Member member = array.member();
        Object present = plan.present(member);
        if (present != null
                && !RegionKind.of(region).allowsSpareRows()
                && !array.traits().replicated()
                && plan.state != null) {
            return inPlace(member, present, plan.group.path());
        }
        long[] shape = array.traits().withComponents(RegionShape.of(region).memory());
        Cells reused = present == null ? null : reusable(array, present, region, shape);
        if (reused != null) {
            return reused;
        }
        if (!plan.canAssign()) {
            if (present == null
                    && !array.traits().replicated()
                    && RegionShape.of(region).isEmpty()) {
                return array.noCells();
            }
            throw plan.cannotAssign(member);
        }
        String label = member.label(plan.group.path());
        Object allocated = Allocator.allocate(array, shape, present, label);
        plan.replaceArray(member);
        plan.assign(member, allocated);
        return Cells.of(allocated, label);
    }

    private static Cells inPlace(Member member, Object present, String group) {
        Cells cells = member.cellsOf(present, group);
        if (cells.isReadOnly()) {
            throw new MappingException(
                    member.label(group) + " is a read-only buffer, which a load cannot fill; give it a writable one");
        }
        return cells;
    }

    private static @Nullable Cells reusable(ArrayMember array, Object present, Region region, long[] shape) {
        Cells cells;
        try {
            cells = Cells.of(present, array.member().label());
        } catch (LayoutException notRectangular) {
            return null;
        }
        long needed = Allocator.length(shape);
        boolean fits;
        if (RegionKind.of(region).allowsSpareRows()) {
            long[] capacity = array.traits()
                    .withComponents(new long[] {cells.length() / array.traits().perCell()});
            fits = cells.length() >= needed
                    && (cells.length() == 0
                            || Arrays.equals(cells.dimensions(), array.traits().levels(capacity, array.depth())));
        } else {
            fits = array.depth() == 1
                    ? cells.length() == needed
                    : Arrays.equals(cells.dimensions(), visible(array.traits().levels(shape, array.depth())));
        }
        return fits && !cells.isReadOnly() ? cells : null;
    }

    /** A nested array does not show its lengths below an empty level. */
    private static long[] visible(long[] shape) {
        long[] visible = new long[shape.length];
        for (int axis = 0; axis < shape.length && shape[axis] > 0; axis++) {
            visible[axis] = shape[axis];
        }
        return visible;
    }
}
