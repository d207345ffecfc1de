package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import dev.cairn.api.LayoutException;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.CellForm;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.mapper.internal.table.RowArray;
import dev.cairn.mapper.internal.table.TableSpec;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Mistakes;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code @Table}, or a {@code @FieldArray} whose cells are texts or arrays.
 *
 * @param on the name of its decomposition; empty if it is replicated or has rows of its own
 * @param depth the levels of its array that are axes of its region
 * @param classes the plain classes that its declared types name
 */
record TableMember(Member member, TableSpec spec, String on, int depth, boolean loadGhosts, Set<Class<?>> classes) {
    /** Empty if the member is no collection or array of objects. That and the mistakes of its rows are added. */
    static Stream<TableMember> of(
            Member member,
            @Nullable Member region,
            Function<Declared, TableSpec> spec,
            boolean loadGhosts,
            Class<?> owner,
            Mistakes mistakes) {
        Declared type = owner == Binding.class
                ? Declared.of(member.declared())
                : Declared.of(owner).field(owner, member.field());
        boolean isArray = type.raw().isArray() && !type.raw().getComponentType().isPrimitive();
        if (!isArray && !(Containers.isContainer(type) && !Containers.isMap(type))) {
            mistakes.add(member.label() + " is a " + member.declared().getTypeName()
                    + "; a @Table is a List<T> or a T[] of objects"
                    + (type.raw().isArray() ? ", and an array of primitives is a @FieldArray" : ""));
            return Stream.empty();
        }
        int depth = 1;
        Declared row = type.arguments().get(0);
        for (;
                isArray
                        && region != null
                        && region.type() == Block.class
                        && row.raw().isArray()
                        && !row.raw().getComponentType().isPrimitive();
                depth++) {
            row = row.arguments().get(0);
        }
        return Stream.of(checked(
                member, spec.apply(row), region == null ? "" : region.name(), depth, loadGhosts, owner, mistakes));
    }

    static TableMember checked(
            Member member,
            TableSpec spec,
            String on,
            int depth,
            boolean loadGhosts,
            Class<?> owner,
            Mistakes mistakes) {
        Set<Class<?>> classes = new HashSet<>();
        mistakes.check(() -> classes.addAll(spec.check(member.label(), owner)));
        return new TableMember(member, spec, on, depth, loadGhosts, classes);
    }

    /** The traits of a table whose member has no options for them. */
    static ArrayTraits traits(Member member) {
        return new ArrayTraits(
                ElementType.BYTE, 0, false, false, member.finite(), false, "", null, List.of(), CellForm.PLAIN);
    }

    /** Whether its rows are appended to those of other pieces, with no decomposition. */
    boolean hasOwnRows() {
        return on.isEmpty() && !spec.traits().replicated();
    }

    /** Throws unless there is one row in memory for each cell of a region. */
    void checkFits(RowArray rows, Region region, String group) {
        RegionShape shape = RegionShape.of(region);
        long[] needed = depth == 1 ? new long[] {Placement.arrayLength(region)} : shape.memory();
        if (!shape.isEmpty()
                && !(region instanceof Rows ? rows.size() >= needed[0] : Arrays.equals(rows.dimensions(), needed))) {
            throw new LayoutException(member.label(group) + " has " + Arrays.toString(rows.dimensions()) + " rows, but "
                    + region + " needs " + Arrays.toString(needed)
                    + ". Make the rows and their region match, halo included");
        }
    }
}
