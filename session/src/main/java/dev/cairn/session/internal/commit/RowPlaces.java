package dev.cairn.session.internal.commit;

import dev.cairn.api.Rows;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.transaction.Contents;
import java.util.HashMap;
import java.util.Map;

/** Where this rank's {@link Rows} go: after those of all lower ranks. */
record RowPlaces(Collectives.Sums sums) {
    /** Collective. */
    static RowPlaces agree(Geometry geometry, Collectives collectives) {
        Map<String, Long> mine = new HashMap<>();
        geometry.rows().forEach(rows -> mine.merge(rows.key(), (long) rows.count(), Long::sum));
        return new RowPlaces(collectives.sums(mine));
    }

    Contents apply(Contents contents) {
        Map<String, Long> next = new HashMap<>(sums.below());
        return contents.placeRows((key, rows) -> {
            long end = next.merge(key, (long) rows.count(), Long::sum);
            return Rows.of(rows.count(), end - rows.count(), sums.total().getOrDefault(key, 0L));
        });
    }
}
