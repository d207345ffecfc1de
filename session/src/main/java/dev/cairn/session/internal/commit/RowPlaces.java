package dev.cairn.session.internal.commit;

import dev.cairn.api.Rows;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.transaction.Contents;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where this rank's {@link Rows} go: after those of all lower ranks. */
record RowPlaces(Map<String, Long> counts, RankGroup.Sums sums) {
    static final RowPlaces NONE = new RowPlaces(Map.of(), new RankGroup.Sums(Map.of(), Map.of()));

    /** Collective. */
    static RowPlaces agree(Contents contents, Collectives ranks) {
        Map<String, Long> counts = new HashMap<>();
        contents.placeRows((key, rows) -> {
            counts.merge(key, (long) rows.count(), Long::sum);
            return rows;
        });
        return new RowPlaces(counts, ranks.sums(counts));
    }

    /** Null if this rank has other numbers of rows than it had when the places were agreed. */
    @Nullable
    Contents apply(Contents contents) {
        Map<String, Long> seen = new HashMap<>();
        Contents placed = contents.placeRows((key, rows) -> {
            long end = seen.merge(key, (long) rows.count(), Long::sum);
            return end > counts.getOrDefault(key, 0L)
                    ? rows
                    : Rows.of(
                            rows.count(),
                            sums.below().getOrDefault(key, 0L) + end - rows.count(),
                            sums.total().getOrDefault(key, 0L));
        });
        return seen.equals(counts) ? placed : null;
    }
}
