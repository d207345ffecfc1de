package dev.cairn.session.internal.commit;

import dev.cairn.api.Region;
import dev.cairn.api.internal.ArrayTraits;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.session.internal.transaction.Contribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that this rank gives to a plan. A plan holds for as long as this stays equal on every rank. */
record Geometry(List<Entry> arrays, List<RowCount> rows) {
    record Entry(String path, ArrayTraits traits, String rowsKey, Region region, long[] dimensions) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Entry that
                    && path.equals(that.path)
                    && traits.equals(that.traits)
                    && rowsKey.equals(that.rowsKey)
                    && region.equals(that.region)
                    && Arrays.equals(dimensions, that.dimensions);
        }

        @Override
        public int hashCode() {
            return Objects.hash(path, region);
        }
    }

    record RowCount(String key, int count) {}

    static Geometry of(Contents contents) {
        List<Entry> arrays = new ArrayList<>(contents.arrays().size());
        List<RowCount> rows = new ArrayList<>();
        for (Contribution array : contents.arrays()) {
            arrays.add(new Entry(array.path(), array.traits(), array.rowsKey(), array.region(), array.dimensions()));
        }
        contents.placeRows((key, unplaced) -> {
            rows.add(new RowCount(key, unplaced.count()));
            return unplaced;
        });
        return new Geometry(arrays, rows);
    }
}
