package dev.cairn.mapper.internal;

import dev.cairn.api.Block;
import dev.cairn.api.LayoutException;
import dev.cairn.api.LimitException;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.geometry.Slices;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one object that a load sends to their owners: first its share of them, and then those that it is sent. */
public final class Routing {
    /** Takes the owner of each row, which it knows by its index in the checkpoint. Each call tells whether there is such an owner. */
    public interface Owners {
        boolean toRank(long index, int rank);

        boolean toCell(long index, long[] cell);
    }

    private final FillPlan plan;
    private final Object state;
    private final RouteMethod route;
    private final Rows share;

    /** The tables among the rows. */
    private final List<TableLoad> tables;

    private long next;

    Routing(FillPlan plan, Object state, RouteMethod route, Rows share, List<TableLoad> tables) {
        this.plan = plan;
        this.state = state;
        this.route = route;
        this.share = share;
        this.tables = tables;
        next = share.offset();
    }

    /** The same for all objects among which rows can move. */
    public String path() {
        return plan.group.path() + "/" + route.rows().name();
    }

    /** The cells of this object; null if it has none, or the route gives ranks. */
    public @Nullable Block block() {
        Member cells = route.cells();
        return cells == null ? null : (Block) cells.get(state);
    }

    private boolean isOfTable() {
        return route.rows().type() != Rows.class;
    }

    /** Finds the owners of the share. For a table that happens as the rows that this returns are read, and none is kept. */
    public List<TableRead> survey(Owners owners) {
        if (isOfTable()) {
            return List.of(new TableRead(tables.get(0).reader, Slices.of(share), rows -> {
                for (Object row : rows) {
                    send(row, 0, owners);
                }
            }));
        }
        for (int row = 0; row < share.count(); row++) {
            send(null, row, owners);
        }
        return List.of();
    }

    private void send(@Nullable Object element, int row, Owners owners) {
        MethodHandle handle = route.handle();
        int rank = 0;
        long[] cell = null;
        try {
            if (route.cells() == null) {
                rank = isOfTable() ? (int) handle.invokeExact(state, element) : (int) handle.invokeExact(state, row);
            } else {
                cell = isOfTable()
                        ? (long[]) handle.invokeExact(state, element)
                        : (long[]) handle.invokeExact(state, row);
            }
        } catch (Throwable e) {
            throw Reflection.failure(subject(), e);
        }
        if (route.cells() == null ? !owners.toRank(next, rank) : cell == null || !owners.toCell(next, cell)) {
            throw new LayoutException(subject() + " returned "
                    + (route.cells() == null
                            ? "the rank " + rank + ", which does not exist or has no object of " + plan.group.path()
                                    + "; return a rank that has one"
                            : "the cell " + Arrays.toString(cell) + ", which is in no block of " + plan.group.path()
                                    + "; wrap or clamp it into the grid"));
        }
        next++;
    }

    private String subject() {
        return "For row " + next + " of " + path() + ", the @Route method " + Reflection.nameOf(route.method()) + "()";
    }

    /** Prepares to load the rows that this object owns. The targets have room for them, and do not say where they are. */
    public Filling receive(long count, Supplier<PrimitiveIterator.OfLong> indices) {
        if (count > Integer.MAX_VALUE - 8) {
            throw new LimitException(path() + " would get " + count
                    + " rows, more than one piece holds; restart with more ranks or more pieces");
        }
        FillPlan second = new FillPlan(plan.mapping, state, null, plan.group, new Match(null, 0, 1));
        Rows rows = Rows.of((int) count, 0, share.total());
        if (!isOfTable()) {
            second.assign(route.rows(), rows);
            // What the load allocated for the share is not to come back with stale rows beyond the new count.
            Stream.concat(
                            plan.mapping.arrays().stream()
                                    .filter(array ->
                                            array.on().equals(route.rows().name())
                                                    && plan.objects.containsKey(
                                                            array.member().field()))
                                    .map(ArrayMember::member),
                            tables.stream().filter(load -> load.allocated).map(load -> load.table.member()))
                    .forEach(member -> Reflection.set(member.field(), state, null));
            plan.mapping.arrays().stream()
                    .filter(array ->
                            array.on().equals(route.rows().name()) && ArrayLoad.storedName(plan, array) != null)
                    .forEach(array -> ArrayLoad.decide(second, array, rows));
        }
        for (TableLoad first : tables) {
            TableLoad load = new TableLoad(
                    second, first.table, first.reader, rows, Slices.of(share.total(), count, indices.get()));
            load.checkRoom();
            second.tables.add(load);
        }
        return new Filling(second);
    }
}
