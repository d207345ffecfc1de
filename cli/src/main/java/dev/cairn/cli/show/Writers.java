package dev.cairn.cli.show;

import dev.cairn.cli.support.Json;
import dev.cairn.cli.support.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The ranks that owned the pieces of one array. */
final class Writers {
    private static final int SHOWN_RUNS = 4;

    /** The first and last rank of each run of consecutive ones. */
    private final List<int[]> runs = new ArrayList<>();

    private long pieces;

    /** Ranks come in order. */
    void add(int rank) {
        pieces++;
        if (runs.isEmpty() || runs.get(runs.size() - 1)[1] < rank - 1) {
            runs.add(new int[] {rank, rank});
        } else {
            runs.get(runs.size() - 1)[1] = rank;
        }
    }

    Map<String, @Nullable Object> toJson() {
        return Json.object("pieces", pieces, "rankRanges", runs);
    }

    @Override
    public String toString() {
        long ranks = runs.stream().mapToLong(run -> run[1] - run[0] + 1L).sum();
        return (ranks == 1 ? "rank " : "ranks ")
                + runs.stream()
                        .limit(SHOWN_RUNS)
                        .map(run -> run[0] + (run[0] == run[1] ? "" : "-" + run[1]))
                        .collect(Collectors.joining(","))
                + (runs.size() > SHOWN_RUNS ? ",... (" + Text.count(ranks, "rank") + ")" : "")
                + (pieces == ranks ? "" : " in " + Text.count(pieces, "piece"));
    }
}
