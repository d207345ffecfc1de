package dev.cairn.mapper.internal.table;

import dev.cairn.api.MappingException;
import dev.cairn.mapper.internal.types.Reflection;
import org.jspecify.annotations.Nullable;

/** References to the object that holds the table. Nothing is stored of them but where they are null. */
final class OwnerColumn extends Column {
    OwnerColumn(Place place) {
        super(place);
        if (place.depth() == 0 || place.ownerType().isRecord()) {
            place.survey()
                    .mistakes
                    .add(
                            place.label()
                                    + " is of the class that holds the table, which Cairn cannot make again here; make the field transient, or store a key");
        }
    }

    @Override
    void survey(@Nullable Object[] values, long from, int count) {
        noteNulls(values, count);
        for (int i = 0; i < count; i++) {
            if (isValue(values[i]) && values[i] != place.owner()) {
                throw new MappingException(
                        place.label(from + i) + " refers to another " + Reflection.nameOf(place.ownerType())
                                + " than the one that holds the table; make the field transient, and store a key by which a @PostLoad method finds it");
            }
        }
    }

    @Override
    void describeValues(Datasets out, String path, Tally all) {}
}
