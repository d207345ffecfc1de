package dev.cairn.session.internal.load;

import dev.cairn.api.Rows;
import dev.cairn.api.internal.ArrayPiece;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.geometry.Placer;
import dev.cairn.mapper.internal.Filling;
import dev.cairn.mapper.internal.TableRead;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.storage.internal.store.CellSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What one try at a load has to do for this rank's objects, gathered before any array changes. */
final class LoadItems {
    final List<Target> targets = new ArrayList<>();
    /** The targets that are filled only once the whole checkpoint has passed its checks. */
    final List<Target> afterCheck = new ArrayList<>();

    final List<TableRead> tables = new ArrayList<>();
    /** For each object, the rows that it takes. */
    final List<List<Restart.RowsTaken>> rows = new ArrayList<>();
    /** The loads that have more to do than to fill arrays. */
    final List<Filling> fillings = new ArrayList<>();

    boolean mayRoute;

    /** For each object, itself if it has no filling. */
    private final List<@Nullable Object> plain = new ArrayList<>();

    private LoadItems() {}

    /** Collective. {@code first} tells whether the load begins its restart. */
    static LoadItems of(LoadRequest request, Restart from, boolean first, LoadAudit audit, Collectives ranks) {
        LoadItems items = new LoadItems();
        List<Finding> findings = new ArrayList<>();
        SharedArrays shared = new SharedArrays();
        BiConsumer<ArrayPiece, Object> given = shared::add;
        Placer placer = new Placer();
        request.prepare(from, ranks, findings, filling -> {
            audit.note(filling, findings);
            filling.givenArrays(given);
            items.addTargets(filling, from.source, first, placer);
            items.add(filling);
        });
        shared.report(findings);
        audit.check(findings);
        items.targets.addAll(request.arrays(from.source, audit.own));
        return items;
    }

    private void addTargets(Filling filling, CellSource checkpoint, boolean first, Placer placer) {
        List<Restart.RowsTaken> taken = new ArrayList<>();
        for (ArrayPiece piece : filling.targets()) {
            Target target = Target.of(piece, checkpoint, placer);
            if (piece.region() instanceof Rows) {
                taken.add(
                        new Restart.RowsTaken(target.array(), target.placement().cells()));
            }
            // A fallback may have nothing to refill such an array with, and a wipe brings back only zeros.
            (first && filling.isOptional(piece) && !target.isZero() ? afterCheck : targets).add(target);
        }
        filling.tableRows((column, count) -> taken.add(new Restart.RowsTaken(
                checkpoint.numberOf(column.path()), count * column.traits().perCell())));
        rows.add(taken.isEmpty() ? List.of() : taken);
    }

    private void add(Filling filling) {
        Object state = filling.needsOnlyArrays();
        plain.add(state);
        if (state == null) {
            fillings.add(filling);
            tables.addAll(filling.tables());
            mayRoute |= filling.mayRoute();
        }
    }

    /** Once the arrays are filled: sets all other members, and returns the objects. */
    List<Object> apply() {
        Set<Object> refilled = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Object> objects = new ArrayList<>(plain.size());
        Iterator<Filling> next = fillings.iterator();
        for (Object state : plain) {
            if (state == null) {
                Heartbeat.beat();
            }
            objects.add(state == null ? next.next().apply(refilled) : state);
        }
        return objects;
    }
}
