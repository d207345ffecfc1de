package dev.cairn.session.internal.safeguard;

import dev.cairn.api.Slip;
import dev.cairn.api.internal.Finding;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.StoredArray;
import dev.cairn.storage.internal.store.RunHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Knows, on rank 0, what the next commit would lose. The loads tell it what they took; it forgets once a commit is published. */
public final class CommitAudit {
    private final Safeguard safeguard;
    private final RunHistory run;

    private @Nullable Catalog restored;
    private LoadedState loaded = new LoadedState();

    /** A load that failed after it had begun to change arrays. */
    private @Nullable String brokenOffCall;

    private boolean importedOwnCheckpoint;
    /** What was still unclaimed when the loads began again; null unless they have. The rest was loaded and then removed. */
    private @Nullable List<String> openBeforeRefill;

    private volatile long commits;

    public CommitAudit(Safeguard safeguard, RunHistory run) {
        this.safeguard = safeguard;
        this.run = run;
    }

    public Safeguard safeguard() {
        return safeguard;
    }

    /** What the present restart has taken so far. */
    public LoadedState loaded() {
        return loaded;
    }

    /** A restart has begun, and its first load has taken this. */
    public void restarted(Catalog catalog, LoadedState first) {
        restored = catalog;
        loaded = first;
        openBeforeRefill = null;
    }

    /** The loads of the restart begin again, since the objects have moved on. */
    public void refilling(boolean allManaged) {
        openBeforeRefill = restored == null || !allManaged
                ? null
                : unclaimed(path -> false).stream().map(Finding::path).toList();
        loaded.clear();
    }

    /** An import has filled the objects of these groups, perhaps from an edited copy of one of this run's checkpoints. */
    public void imported(Set<String> groups, boolean ownCheckpoint) {
        importedOwnCheckpoint |= ownCheckpoint;
        if (!ownCheckpoint) {
            loaded.groups().removeAll(groups);
            openBeforeRefill = null;
        }
    }

    /** On every rank: a commit has published a checkpoint, or may have. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // One commit runs at a time.
    public void countCommit() {
        commits++;
    }

    /** On every rank. */
    public long commits() {
        return commits;
    }

    /** Takes the call that has left arrays half filled, or null once they are whole again. */
    public void brokenOff(@Nullable String call) {
        brokenOffCall = call;
    }

    /** The checks that need no commit, for a program that has begun to compute. */
    public void checkEarly(boolean hasObjects) {
        safeguard.check(findings(hasObjects, path -> true));
    }

    /**
     * The last checks of a commit, and the pins that they and earlier ones have asked for.
     *
     * @param ofRanks what the ranks found in their own objects
     */
    public void checkCommit(List<Finding> ofRanks, boolean hasObjects, boolean hasTags, List<StoredArray> arrays) {
        Set<String> written = arrays.stream()
                .filter(StoredArray::isFromWrite)
                .map(array -> array.description().path())
                .collect(Collectors.toSet());
        List<Finding> findings = findings(hasObjects, written::contains);
        findings.addAll(ofRanks);
        if (!hasObjects && !hasTags && arrays.isEmpty() && run.ancestors().isEmpty()) {
            findings.add(new Finding(
                    Slip.UNSTORED_STATE, "", "The commit has no object, array or tag", "Persist the state first"));
        }
        safeguard.check(findings);
        safeguard.pin();
    }

    private List<Finding> findings(boolean hasObjects, Predicate<String> written) {
        List<Finding> findings = unclaimed(written);
        if (run.parent() == null && hasObjects && run.hasCheckpoints() && !importedOwnCheckpoint) {
            findings.add(new Finding(
                    Slip.FRESH_START,
                    "",
                    "This session has loaded none of the checkpoints in "
                            + run.store().location()
                            + ", so a commit starts the run afresh and hides them from the next restart",
                    "Call load() first, or give a new run a directory of its own"));
        }
        if (!run.ancestors().isEmpty() && brokenOffCall != null) {
            findings.add(new Finding(
                    Slip.MIXED_STATE,
                    "",
                    brokenOffCall + " failed after it had begun to fill arrays, and no load has succeeded since",
                    "Call reload() before the next commit"));
        }
        return findings;
    }

    private List<Finding> unclaimed(Predicate<String> written) {
        List<Finding> findings = restored == null ? new ArrayList<>() : loaded.unclaimed(restored, written);
        List<String> open = openBeforeRefill;
        if (open != null) {
            findings.removeIf(finding ->
                    open.stream().noneMatch(path -> isWithin(path, finding.path()) || isWithin(finding.path(), path)));
        }
        return findings;
    }

    private static boolean isWithin(String path, String group) {
        return (path + "/").startsWith(group + "/");
    }

    /** The new checkpoint is the run's state from now on. */
    public void published() {
        restored = null;
        loaded = new LoadedState();
        brokenOffCall = null;
    }
}
