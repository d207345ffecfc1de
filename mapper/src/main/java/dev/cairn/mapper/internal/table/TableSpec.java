package dev.cairn.mapper.internal.table;

import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.api.internal.ElementType;
import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Wanted;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Reflection;
import dev.cairn.mapper.internal.types.TypeRules;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What a class declares of a table.
 *
 * @param key the column that identifies a row, or empty
 * @param traits what all columns have in common: units, finiteness, sparseness, compression and whether they are replicated
 * @param ragged rows that are arrays are stored as of any length, even if all have the same
 */
public record TableSpec(Declared row, String key, ArrayTraits traits, boolean ragged, TypeRules rules) {
    /** Objects are handled so many at a time, which stay in the cache while each of their fields is. */
    static final int BATCH = 256;

    // The columns and attributes that describe others.
    static final String CLASS = "class";
    static final String START = "start";
    static final String LENGTH = "length";
    static final String VALUES = "values";
    static final String DECLARED = "declared";
    static final String CLASSES = "classes";
    static final String FIELDS = "fields";
    static final String ENCODING = "encoding";

    /** Throws the mistakes that the declared types show, and returns the plain classes among them. */
    public Set<Class<?>> check(String label, Class<?> owner) {
        Survey survey = new Survey();
        Column root = Column.of(row, Place.root(this, "", label, owner, null, survey, (from, count, into) -> {}));
        if (!key.isEmpty() && root instanceof ObjectColumn rows && !rows.mayHave(key)) {
            survey.mistakes.add(label + " has the key " + Names.quote(key)
                    + ", which is no column of numbers or text in its rows; name one, such as \"id\"");
        }
        survey.mistakes.throwIfAny();
        return survey.declaredClasses;
    }

    /** Describes to an import the table at a path, whose region has so many axes, and the fields of its rows. */
    public void wantedAt(String path, int axes, Consumer<Wanted> wanted) {
        boolean hasUnits = !traits.units().isEmpty();
        wanted.accept(new Wanted(path, Wanted.Kind.TABLE, null, Wanted.ANY_AXES, traits.axes(), hasUnits));
        if (row.raw().isArray()
                || Reflection.isJdk(row.raw())
                || row.raw().isEnum()
                || rules.converterOf(row.raw()) != null) {
            return;
        }
        for (RowField field : RowField.of(row.raw())) {
            Class<?> type = field.field().getType();
            int more = type.isPrimitive()
                    ? 0
                    : type == String.class
                                    || type.isEnum()
                                    || (type.isArray()
                                            && type.getComponentType().isPrimitive())
                            ? 1
                            : -1;
            for (String name : field.names()) {
                wanted.accept(new Wanted(
                        path + "/" + name,
                        Wanted.Kind.COLUMN,
                        more < 0 ? null : ElementType.of(type),
                        more < 0 || axes == Wanted.ANY_AXES ? Wanted.ANY_AXES : axes + more,
                        traits.axes(),
                        hasUnits || !field.units().isEmpty()));
            }
        }
    }
}
