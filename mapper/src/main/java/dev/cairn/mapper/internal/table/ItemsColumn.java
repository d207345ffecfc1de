package dev.cairn.mapper.internal.table;

import dev.cairn.api.MappingException;
import dev.cairn.mapper.internal.types.Containers;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Loops;
import dev.cairn.mapper.internal.types.Reflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arrays of objects, collections and maps. Their items are a table within the table. */
final class ItemsColumn extends Column {
    private final Ragged ragged;
    private final Column item;

    ItemsColumn(Declared type, Place place) {
        super(place);
        ragged = new Ragged(place, mapped(place.source(), Containers::items));
        item = Column.of(
                Containers.itemOf(type),
                place.items((from, count, into) -> ragged.forEachRun(
                        from,
                        count,
                        (array, first, done, length) -> System.arraycopy(array, first, into, done, length))));
    }

    @Override
    void survey(@Nullable Object[] values, long from, int count) {
        Survey survey = place.survey();
        Tally tally = noteNulls(values, count);
        if (place.isOwn()) {
            survey.sharing.meet(place, values, from, count);
        }
        @Nullable Object[] batch = survey.scratch.objects(place.depth() + 1);
        long next = ragged.items();
        int filled = 0;
        for (int i = 0; i < count; i++) {
            Object value = values[i];
            if (value == null || value == Loops.ABSENT) {
                continue;
            }
            @Nullable Object[] items = Containers.items(value);
            if (survey.counts) {
                check(value, from + i, tally);
                ragged.add(from + i, items.length, tally);
            }
            for (Object each : items) {
                batch[filled++] = each;
                if (filled == batch.length) {
                    item.survey(batch, next, filled);
                    next += filled;
                    filled = 0;
                }
            }
        }
        item.survey(batch, next, filled);
    }

    private void check(Object container, long position, Tally tally) {
        if (container instanceof Object[]) {
            return;
        }
        if (!Reflection.isJdk(container.getClass()) || Containers.hasComparator(container)) {
            throw new MappingException(
                    place.label(position) + " is a " + container.getClass().getName()
                            + (Containers.hasComparator(container) ? " with a comparator" : "")
                            + ", which Cairn cannot make again; use a plain collection of the JDK, or give its type a converter()");
        }
        tally.classes.add(Containers.nameOf(container));
    }

    @Override
    void describeValues(Datasets out, String path, Tally all) {
        List<String> classes = List.copyOf(all.classes);
        if (!classes.isEmpty()) {
            out.attribute(path, TableSpec.CLASSES, classes);
        }
        if (classes.size() > 1) {
            out.addClasses(path, place, value -> classes.indexOf(Containers.nameOf(value)));
        }
        item.describe(ragged.describe(out, path), path + "/" + TableSpec.VALUES);
    }
}
