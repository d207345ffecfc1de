package dev.cairn.mapper.internal.table;

import dev.cairn.api.MappingException;
import dev.cairn.api.Region;
import dev.cairn.api.internal.Piece;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.api.internal.Value;
import dev.cairn.api.internal.geometry.Placement;
import dev.cairn.api.internal.geometry.RegionShape;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of one rank in one commit. Their rows are looked at once, and then packed only as the chunks are put together. */
public final class TableCommit {
    private record Entry(Piece piece, String name, String decomposition, Region region, long size, Column rows) {}

    private final Survey survey = new Survey();
    private final Sharing sharing = new Sharing();
    private final List<Entry> entries = new ArrayList<>();
    private final IdentityHashMap<Place, Supplier<Stream<Object>>> members = new IdentityHashMap<>();

    /**
     * Takes a table of a piece, to whose maps and lists {@link #describe} will add.
     *
     * @param rows all that are in memory, in the order of the region's cells
     */
    public void add(
            TableSpec table,
            Piece piece,
            String name,
            String label,
            Object owner,
            String decomposition,
            Region region,
            RowArray rows) {
        String path = piece.record().group() + "/" + name;
        Column column = Column.of(
                table.row(), Place.root(table, path, label, owner.getClass(), owner, survey, rows.ownedIn(region)));
        Field serial = column instanceof ObjectColumn objects ? objects.serial() : null;
        if (serial != null) {
            sharing.mayRise(column.place, serial);
        }
        entries.add(new Entry(
                piece,
                name,
                decomposition,
                region,
                RegionShape.of(region).isEmpty() ? 0 : Placement.arrayLength(region),
                column));
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** After the tables: takes what is stored as a member of its own, and so may not be in a row as well. */
    public void addMember(Supplier<Stream<Object>> values, String label) {
        Place any = entries.get(0).rows().place;
        Place place = Place.root(any.table(), label, label, any.ownerType(), null, survey, any.source())
                .items(any.source());
        members.put(place, values);
    }

    /**
     * Collective. Adds the columns to the pieces.
     *
     * @param clean what this returned in the session's last commit
     */
    public long describe(RankGroup ranks, long clean, Runnable pause) {
        walk(sharing::count, pause);
        survey.counts = false;
        long checked = sharing.check(clean, pass -> walk(pass, pause));
        survey.agree(ranks);
        for (Entry entry : entries) {
            Datasets out = new Datasets(entry.piece(), entry.decomposition(), entry.region(), entry.size());
            out.attribute(
                    entry.name(),
                    StoredTable.KEY,
                    new Value.Text(entry.rows().place.table().key()));
            entry.rows().describe(out, entry.name());
        }
        return checked;
    }

    private void walk(Sharing.Pass pass, Runnable pause) {
        survey.sharing = pass;

        @Nullable Object[] batch = survey.scratch.objects(0);
        for (Entry entry : entries) {
            Column rows = entry.rows();
            try {
                for (long from = 0; from < entry.size(); from += TableSpec.BATCH) {
                    int count = (int) Math.min(TableSpec.BATCH, entry.size() - from);
                    rows.place.source().fetch(from, count, batch);
                    rows.survey(batch, from, count);
                    if (from % (TableSpec.BATCH << 8) == 0) {
                        pause.run();
                    }
                }
            } catch (ClassCastException e) {
                throw new MappingException(
                        rows.place.label()
                                + " holds a value that is not of its declared type; remove the unchecked cast",
                        e);
            }
        }
        if (sharing.hasMetPartsOfRows()) {
            Set<Object> shown = Collections.newSetFromMap(new IdentityHashMap<>());
            members.forEach((place, values) -> values.get()
                    .filter(value -> sharing.hasMet(value.getClass()) && shown.add(value))
                    .forEach(value -> pass.meet(place, new Object[] {value}, 0, 1)));
        }
    }
}
