package dev.cairn.mapper.internal;

import dev.cairn.annotations.PostLoad;
import dev.cairn.api.Region;
import dev.cairn.api.Rows;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.PieceRecord;
import dev.cairn.api.internal.StoredGroup;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.RegionShape;
import dev.cairn.api.internal.geometry.Slices;
import dev.cairn.mapper.internal.table.RowArray;
import dev.cairn.mapper.internal.table.StoredColumns;
import dev.cairn.mapper.internal.table.TableReader;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Handles;
import dev.cairn.mapper.internal.types.Loops;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The load of one table of one object: which rows it gets, and how they come into its list or array. */
final class TableLoad {
    private static final ClassValue<List<MethodHandle>> POST_LOAD = new ClassValue<>() {
        @Override
        protected List<MethodHandle> computeValue(Class<?> type) {
            Mistakes mistakes = new Mistakes();
            List<Method> methods =
                    Reflection.isJdk(type) ? List.of() : new Lifecycle(type, mistakes).methods(PostLoad.class);
            mistakes.throwIfAny();
            return methods.stream()
                    .map(method -> Handles.method(method).asType(MethodType.methodType(void.class, Object.class)))
                    .toList();
        }
    };

    final TableMember table;
    final TableReader reader;

    /** Where the rows are in the checkpoint, or only how many there are if they are routed. */
    final Region region;

    private final FillPlan plan;
    private final List<@Nullable Object[]> batches = new ArrayList<>();
    private final Slices slices;
    private boolean hasCallbacks;

    /** The rows went into a new array. */
    boolean allocated;

    TableLoad(FillPlan plan, TableMember table, TableReader reader, Region region, Slices slices) {
        this.plan = plan;
        this.table = table;
        this.reader = reader;
        this.region = region;
        this.slices = slices;
    }

    static @Nullable String storedName(FillPlan plan, TableMember table) {
        StoredGroup group = plan.group;
        return table.member()
                .storedName(name -> group.tables().contains(name)
                        || group.nullArrays().contains(name)
                        || ((group.isImported() || group.arrays().containsKey(name))
                                && !group.table().apply(name).columns().isEmpty()));
    }

    static StoredColumns columns(FillPlan plan, TableMember table, String name) {
        return new StoredColumns(
                table.spec(),
                plan.group,
                plan.group.table().apply(name),
                plan.mapping.type(),
                plan::holder,
                plan.notes,
                plan.findings);
    }

    static void decide(FillPlan plan, RegionLoad rows, Map<String, Region> regions) {
        plan.mapping.tables().forEach(table -> decide(plan, table, rows, regions.get(table.on())));
        plan.leaveOut("table", plan.group.tables(), plan.mapping.tables(), table -> storedName(plan, table));
    }

    private static void decide(FillPlan plan, TableMember table, RegionLoad rows, @Nullable Region placed) {
        Member member = table.member();
        String name = storedName(plan, table);
        if (name == null) {
            plan.missing(member);
            return;
        }
        plan.find(member, name::equals);
        plan.leftOut.keySet().removeIf(array -> StoredTable.holds(name, array));
        PieceRecord piece = plan.routes(member) && plan.state != null ? null : plan.match.piece();
        if ((piece != null && piece.nullArrays().contains(name))
                || (plan.group.nullArrays().contains(name)
                        && !plan.group.tables().contains(name))) {
            plan.checkNullable(member);
            plan.assign(member, null);
            return;
        }
        StoredColumns columns = columns(plan, table, name);
        Region region = table.hasOwnRows()
                ? rows.ofTable(member, name, columns.rowsAt(name))
                : table.on().isEmpty() ? ArrayMember.whole(new long[] {columns.rowsAt(name)}) : placed;
        if (region == null) {
            plan.missing(member);
            return;
        }
        TableReader reader = new TableReader(
                columns,
                name,
                plan.mapping.isBinding() ? "The binding" : Reflection.nameOf(member.field()),
                RegionShape.of(region).global());
        region = table.loadGhosts() ? ArrayMember.withInnerGhosts(region) : region;
        TableLoad load = new TableLoad(plan, table, reader, region, Slices.of(region));
        if (!plan.routes(member)) {
            load.checkRoom();
        }
        plan.tables.add(load);
    }

    /** Finds out early whether an array will have to be replaced. */
    void checkRoom() {
        Member member = table.member();
        Object present = plan.present(member);
        if (member.type().isArray() && present != null && !fits(present)) {
            if (!table.on().isEmpty() && !(region instanceof Rows) && plan.state != null) {
                table.checkFits(rowsOf(present), region, plan.group.path());
            }
            if (!plan.canAssign()) {
                throw plan.cannotAssign(member);
            }
            plan.replaceArray(member);
        }
    }

    private RowArray rowsOf(Object array) {
        return RowArray.of(array, table.depth(), table.member().label(plan.group.path()));
    }

    private long[] dimensions() {
        return table.depth() == 1
                ? new long[] {Placement.arrayLength(region)}
                : RegionShape.of(region).memory();
    }

    private boolean fits(Object array) {
        Class<?> element = array.getClass();
        for (int level = 0; level < table.depth(); level++) {
            element = element.getComponentType();
        }
        if (!element.isAssignableFrom(table.spec().row().raw())) {
            return false;
        }
        RowArray rows = rowsOf(array);
        boolean onRegion = !table.on().isEmpty();
        return (onRegion && RegionShape.of(region).isEmpty())
                || Arrays.equals(rows.dimensions(), dimensions())
                || (onRegion && region instanceof Rows own && rows.size() >= own.count());
    }

    TableRead read() {
        return new TableRead(reader, slices, rows -> {
            batches.add(rows);
            for (int i = 0; i < rows.length; i = Loops.endOfClass(rows, i, rows.length)) {
                Object row = rows[i];
                hasCallbacks |= row != null && !POST_LOAD.get(row.getClass()).isEmpty();
            }
        });
    }

    /** Puts the rows that were read into what the member holds, or else into a new list or array. Returns that. */
    Object install(@Nullable Object present, Set<Object> refilled) {
        if (present != null && !refilled.add(present) && !batches.isEmpty()) {
            plan.adapter(table.member())
                    .slip(
                            Slip.SHARED_ARRAY,
                            "is also another member or that of another piece, so the load overwrites one with the other",
                            "Give each its own");
        }
        Object container = table.member().type().isArray() ? intoArray(present) : intoCollection(present);
        if (!hasCallbacks) {
            batches.clear();
        }
        return container;
    }

    private Object intoArray(@Nullable Object present) {
        allocated = present == null || !fits(present);
        Object array = present != null && !allocated
                ? present
                : Array.newInstance(
                        table.spec().row().raw(),
                        LongStream.of(dimensions()).mapToInt(Math::toIntExact).toArray());
        RowArray cells = rowsOf(array);
        RegionShape shape = RegionShape.of(region);
        boolean dense = Arrays.equals(shape.size(), shape.memory());
        long next = 0;
        for (@Nullable Object[] batch : batches) {
            for (Object row : batch) {
                cells.set(dense ? next++ : shape.inMemory(next++), row);
            }
        }
        return array;
    }

    private Object intoCollection(@Nullable Object present) {
        RegionShape shape = RegionShape.of(region);
        List<@Nullable Object[]> parts = batches;
        if (!Arrays.equals(shape.size(), shape.memory())) {
            @Nullable
            Object[] cells = (Object[]) Array.newInstance(table.spec().row().raw(), Math.toIntExact(dimensions()[0]));
            parts = Collections.singletonList((Object[]) intoArray(
                    present instanceof Collection<?> own && own.size() == cells.length ? own.toArray(cells) : cells));
        }
        try {
            if (present != null) {
                return refill(present, parts);
            }
        } catch (UnsupportedOperationException e) {
            if (!plan.canAssign()) {
                throw plan.cannotAssign(table.member());
            }
            if (table.member().isFinal() && plan.state != null) {
                plan.adapter(table.member())
                        .slip(
                                Slip.REPLACED_ARRAY,
                                "is final, but its list cannot be changed, so the load replaces it, and other references to it go stale",
                                "Give it an ArrayList");
            }
        }
        return refill(
                Containers.maker(Declared.of(table.member().declared()), "").get(), parts);
    }

    @SuppressWarnings("unchecked") // The rows were built for the declared type.
    private Object refill(Object container, List<@Nullable Object[]> parts) {
        Collection<@Nullable Object> rows = (Collection<@Nullable Object>) container;
        int count =
                Math.toIntExact(parts.stream().mapToLong(part -> part.length).sum());
        if (rows instanceof List<Object> list && list.size() == count && !(list instanceof ArrayList)) {
            Iterator<@Nullable Object> next =
                    parts.stream().flatMap(Arrays::stream).iterator();
            list.replaceAll(row -> next.next());
            return rows;
        }
        rows.clear();
        if (rows instanceof ArrayList<?> list) {
            list.ensureCapacity(count);
        }
        parts.forEach(part -> rows.addAll(Arrays.asList(part)));
        if (rows.size() != count) {
            throw plan.refuse(
                    table.member(),
                    "keeps " + rows.size() + " of its " + count + " rows, since some are equal; declare it as a List");
        }
        return rows;
    }

    /** Runs the {@code @PostLoad} methods of the rows. */
    void finish() {
        for (@Nullable Object[] batch : batches) {
            for (Object row : batch) {
                List<MethodHandle> methods = row == null ? List.of() : POST_LOAD.get(row.getClass());
                for (int i = 0; i < methods.size(); i++) {
                    try {
                        methods.get(i).invokeExact(row);
                    } catch (Throwable e) {
                        throw Reflection.failure(
                                "A @PostLoad method of a row of "
                                        + table.member().label(plan.group.path()),
                                e);
                    }
                }
            }
        }
    }
}
