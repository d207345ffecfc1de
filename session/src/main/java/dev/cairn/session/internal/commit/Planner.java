package dev.cairn.session.internal.commit;

import dev.cairn.api.Rows;
import dev.cairn.api.internal.Heartbeat;
import dev.cairn.api.internal.Message;
import dev.cairn.api.internal.Outbox;
import dev.cairn.api.internal.RankGroup;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.plan.Claims;
import dev.cairn.session.internal.plan.CommitPlan;
import dev.cairn.session.internal.plan.CompressionRules;
import dev.cairn.session.internal.plan.Fragments;
import dev.cairn.session.internal.plan.PieceShape;
import dev.cairn.session.internal.plan.PlanUpdate;
import dev.cairn.session.internal.plan.Schema;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.session.internal.transaction.Contribution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs the collectives between the stages of planning, and keeps a session's plan from commit to commit. */
final class Planner {
    private static final int CHANGED = 0;
    private static final int NO_PLAN = 1;

    /** A plan, and the contents that it is for, with their rows in place. */
    record Result(CommitPlan plan, Contents contents) {}

    private final CompressionRules compression;
    private final boolean incremental;
    private @Nullable CommitPlan plan;
    private RowPlaces rows = RowPlaces.NONE;

    Planner(CompressionRules compression, boolean incremental) {
        this.incremental = incremental;
        this.compression = compression;
    }

    /** Collective. It looks at no cell. */
    Result plan(Contents unplaced, Collectives ranks) {
        CommitPlan old = plan;
        Contents same = rows.apply(unplaced);
        BitSet vote = new BitSet();
        vote.set(NO_PLAN, old == null);
        vote.set(
                CHANGED,
                old == null
                        || same == null
                        || !old.fits(
                                same.arrays().size(),
                                piece -> same.arrays().get(piece).shape()));
        BitSet votes = ranks.union(vote);
        if (votes.isEmpty()) {
            return new Result(Objects.requireNonNull(old), Objects.requireNonNull(same));
        }
        // A rank that fails from here on has no plan, so ranks never keep parts of different ones.
        plan = null;
        rows = RowPlaces.agree(unplaced, ranks);
        Contents placed = Objects.requireNonNull(rows.apply(unplaced));
        plan = update(old == null || votes.get(NO_PLAN) ? CommitPlan.EMPTY : old, placed, ranks);
        return new Result(plan, placed);
    }

    private CommitPlan update(CommitPlan old, Contents contents, Collectives ranks) {
        List<PieceShape> shapes = new ArrayList<>(contents.arrays().size());
        for (Contribution array : contents.arrays()) {
            Heartbeat.count(shapes.size());
            shapes.add(array.shape());
        }
        PlanUpdate update = new PlanUpdate(old, shapes, ranks.rank(), ranks.size());
        Schema schema = update.keepAllBut(old.planned().isEmpty() ? new BitSet() : ranks.union(update.changedArrays()));
        ranks.reduce(schema::absorb, schema::encode);
        Fragments local = update.split(ranks.broadcast(() -> schema.decide(compression, incremental)));
        Claims claims = new Claims(ranks.route(local.claims(update.indexRanks()::rankOf)), ranks.size());
        local.takeOwners(ranks.route(claims.answers()));
        List<Message> descriptions = ranks.route(local.describeToOwners(new Outbox(), ranks.rank()));
        return update.finish(local, claims, local.assigned(descriptions, ranks.rank(), (in, from) -> {}));
    }

    /** Where this rank's {@link Rows} go: after those of all lower ranks. */
    private record RowPlaces(Map<String, Long> counts, RankGroup.Sums sums) {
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
}
