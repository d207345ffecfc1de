package dev.cairn.mapper.internal.table;

import dev.cairn.api.LimitException;
import dev.cairn.api.Limits;
import dev.cairn.api.MappingException;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.StoredTable;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Loops;
import dev.cairn.mapper.internal.types.TypeRules;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The values that one field has in all rows of a piece, for a commit. They become one dataset, or a group of them. */
abstract class Column {
    final Place place;

    Column(Place place) {
        this.place = place;
    }

    /** For a type that is no primitive. Adds to the survey's mistakes if it cannot be stored. */
    static Column of(Declared type, Place place) {
        TypeRules rules = place.table().rules();
        if (place.depth() > Limits.VALUE_DEPTH) {
            throw new LimitException(
                    place.label() + " is nested more than " + Limits.VALUE_DEPTH + " deep; flatten it");
        }
        Kind kind;
        try {
            kind = Kind.of(type, rules, place.ownerType());
        } catch (MappingException e) {
            throw new MappingException(place.label() + ": " + e.getMessage(), e);
        }
        return switch (kind) {
            case CONVERTED -> new ConvertedColumn(Objects.requireNonNull(rules.converterOf(type.raw())), place);
            case NUMBER -> new BoxColumn(Objects.requireNonNull(type.number()), place);
            case TEXT -> new ArrayColumn(ElementType.BYTE, new TextBytes(type.raw(), place), place);
            case NUMBERS -> new ArrayColumn(Objects.requireNonNull(ElementType.of(type.raw())), null, place);
            case ITEMS -> new ItemsColumn(type, place);
            case OWNER -> new OwnerColumn(place);
            case OBJECT -> new ObjectColumn(type, place);
        };
    }

    /** Looks at the next values, which begin at the position {@code from}, and refuses what cannot be stored. */
    abstract void survey(@Nullable Object[] values, long from, int count);

    /** Adds the datasets of the values that are not null, once the ranks have agreed. */
    abstract void describeValues(Datasets out, String path, Tally all);

    final void describe(Datasets out, String path) {
        Tally all = place.survey().tally(place);
        if (all.hasNull) {
            out.addIndex(
                    path + StoredTable.NULLS,
                    ElementType.BOOLEAN,
                    place,
                    Datasets.numbers(ElementType.BOOLEAN, place, place.source(), (values, flags, count) -> {
                        for (int i = 0; i < count; i++) {
                            ((boolean[]) flags)[i] = ((Object[]) values)[i] == null;
                        }
                    }));
        }
        describeValues(out, path, all);
    }

    static boolean isValue(@Nullable Object value) {
        return value != null && value != Loops.ABSENT;
    }

    /** Notes whether any of the values is null, and returns the column's tally. */
    final Tally noteNulls(@Nullable Object[] values, int count) {
        Tally tally = place.survey().tally(place);
        for (int i = 0; i < count; i++) {
            if (values[i] == null) {
                tally.hasNull = true;
            }
        }
        return tally;
    }

    /** The values of a source, each passed through a function. */
    static Source mapped(Source source, UnaryOperator<Object> function) {
        return (from, count, into) -> {
            source.fetch(from, count, into);
            map(into, into, count, function);
        };
    }

    /** What was null is absent afterwards. */
    static void map(@Nullable Object[] from, @Nullable Object[] to, int count, UnaryOperator<Object> function) {
        for (int i = 0; i < count; i++) {
            Object value = from[i];
            to[i] = value == null || value == Loops.ABSENT ? Loops.ABSENT : function.apply(value);
        }
    }
}
