package dev.cairn.session.internal.commit;

import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.agreement.Agreement;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.report.Report;
import dev.cairn.session.internal.transaction.Contents;
import dev.cairn.storage.internal.format.Alignment;
import dev.cairn.storage.internal.format.Catalog;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session's commits, and the plan that they share while no region changes. */
public final class Committer {
    private final Workplace place;
    private final Alignment alignment;
    private @Nullable CommitPlan plan;

    public Committer(Workplace place, Alignment alignment) {
        this.place = place;
        this.alignment = alignment;
    }

    /**
     * Collective.
     *
     * @param restored the catalog of the restart that this commit ends, if any
     * @param loadedGroups the groups that this rank loaded in it
     */
    public Report commit(Supplier<Contents> contents, @Nullable Catalog restored, Set<String> loadedGroups) {
        Commit commit = new Commit(place, this, contents, restored, loadedGroups);
        return commit.report(Agreement.reach(place.peers().channel(), "commit()", commit));
    }

    Alignment alignment() {
        return alignment;
    }

    /** Collective. A rank that failed to finish a plan has none, so ranks never reuse different ones. */
    CommitPlan planFor(Contents contents) {
        Collectives collectives = place.peers().collectives();
        Geometry geometry = Geometry.of(contents);
        if (collectives.any(plan == null || !plan.geometry().equals(geometry)) || plan == null) {
            plan = null;
            plan = CommitPlan.make(geometry, contents, collectives, alignment);
        }
        return plan;
    }
}
