package dev.cairn.mapper.internal.table;

import dev.cairn.mapper.internal.types.Converter;
import dev.cairn.mapper.internal.types.Declared;
import dev.cairn.mapper.internal.types.Generators;
import org.jspecify.annotations.Nullable;

/** Values that are stored as what their converter makes of them. It is called in each pass, so that nothing is kept. */
final class ConvertedColumn extends Column {
    private final Converter converter;
    private final Column stored;
    private final boolean isGenerator;

    ConvertedColumn(Converter converter, Place place) {
        super(place);
        this.converter = converter;
        isGenerator = converter.stored() == Generators.State.class;
        stored =
                Column.of(Declared.of(converter.stored()), place.converted(mapped(place.source(), converter.storer())));
    }

    @Override
    void survey(@Nullable Object[] values, long from, int count) {
        Survey survey = place.survey();
        noteNulls(values, count);
        if (isGenerator && place.isOwn()) {
            survey.sharing.meet(place, values, from, count);
        }
        if (survey.counts) {
            @Nullable Object[] converted = survey.scratch.objects(place.depth() + 1);
            map(values, converted, count, converter.storer());
            stored.survey(converted, from, count);
        }
    }

    @Override
    void describeValues(Datasets out, String path, Tally all) {
        stored.describe(out, path);
    }
}
