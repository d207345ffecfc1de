package dev.cairn.storage.internal.store;

import dev.cairn.api.CairnException;
import dev.cairn.api.ConflictException;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Environment;
import dev.cairn.storage.internal.catalog.Ancestry;
import dev.cairn.storage.internal.catalog.Identity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a session knows of its run, on rank 0: its ancestry, the next number, and what retention may delete. */
public final class RunHistory {

    private final Environment environment;
    private final Store store;
    private final Retention retention;
    private final Consumer<String> warnings;

    private @Nullable UUID lastId;
    private long highestSeen;

    /** The highest number of another job that a commit has reported. */
    private long conflicting;

    /** This session has published a checkpoint here, or loaded one from here. */
    private boolean established;

    private List<Identity> ancestors = List.of();
    /** The last attempt, if nobody could tell whether it got its name. */
    private @Nullable Identity inDoubt;

    public RunHistory(Environment environment, Store store, Retention retention, Consumer<String> warnings) {
        this.environment = environment;
        this.store = store;
        this.retention = retention;
        this.warnings = warnings;
    }

    public Store store() {
        return store;
    }

    /** Accepts the checkpoints in a listing as the past; any later one is another job's. */
    public void accept(Listing listing) {
        highestSeen = established ? Math.max(highestSeen, listing.highest()) : listing.highest();
    }

    /** Whether the directory had checkpoints when it was last accepted. */
    public boolean hasCheckpoints() {
        return highestSeen > 0;
    }

    /** Throws unless it is true to say, of a listing with no checkpoint, that this is a first run. */
    public void checkFirstRun(Listing empty) {
        resolveDoubt(empty);
        if (established && !ancestors.isEmpty()) {
            throw new StorageException(
                    store.location()
                            + " no longer has the checkpoints of this session, so this is not taken for a first run. Put them back, or open a new session to start afresh");
        }
        store.checkCreatable(environment.newId());
        accept(empty);
    }

    /** Takes a checkpoint that was loaded as the parent of the next. The program has then dealt with any conflict. */
    public void continueFrom(Identity loaded, List<Identity> itsAncestors, boolean isHere) {
        inDoubt = null;
        descendFrom(loaded, itsAncestors);
        established = isHere;
        highestSeen = Math.max(Math.max(highestSeen, conflicting), isHere ? loaded.sequence() : 0);
    }

    /** The parent of the next checkpoint, if it lies in this directory. */
    public @Nullable Identity parent() {
        return established && !ancestors.isEmpty() ? ancestors.get(0) : null;
    }

    /** Whether a file that was a checkpoint lies in this directory, or has the id of one that does. */
    public boolean holdsOriginalOf(Path copy) {
        if (store.location()
                .toAbsolutePath()
                .normalize()
                .equals(copy.toAbsolutePath().normalize().getParent())) {
            return true;
        }
        UUID id = store.remainsOf(copy).id();
        return store.list().sequences().descendingSet().stream()
                .anyMatch(sequence -> store.has(new Identity(sequence, id)));
    }

    /** Pins a checkpoint, unless it is beyond the reach of retention. */
    public void pin(Identity checkpoint) {
        if (store.has(checkpoint)) {
            store.setPinned(checkpoint, true);
        }
    }

    /** The last checkpoint that this session published or loaded, and then its ancestors. */
    public List<Identity> lineage() {
        resolveDoubt(store.list());
        return ancestors;
    }

    private void descendFrom(Identity parent, List<Identity> itsAncestors) {
        ancestors = Stream.concat(Stream.of(parent), itsAncestors.stream())
                .limit(Ancestry.MAX_ANCESTORS)
                .toList();
    }

    /** The ancestors of the next checkpoint, newest first. */
    public List<Identity> ancestors() {
        return ancestors;
    }

    /** Begins the next checkpoint, unless another job has written here. */
    public Identity begin() {
        lastId = lastId == null ? environment.newId() : Ancestry.after(lastId);
        return store.begin(lastId, listing -> {
            resolveDoubt(listing);
            if (listing.highest() > highestSeen) {
                conflicting = listing.highest();
                throw Store.conflict(
                        store.pathOf(conflicting) + " appeared during this session, so another job writes there");
            }
            if (established && listing.highest() < highestSeen) {
                warnings.accept(
                        store.pathOf(highestSeen)
                                + " has been moved or deleted during this session. The numbering goes on, so the earlier checkpoints can be put back");
            }
            // The parent stays on record even if it is gone.
            ancestors = Stream.concat(
                            ancestors.stream().limit(1),
                            ancestors.stream()
                                    .skip(1)
                                    .filter(each -> listing.sequences().contains(each.sequence())))
                    .toList();
            return Math.max(listing.highest(), established ? highestSeen : 0) + 1;
        });
    }

    /** An attempt that never got its name is nobody's parent, and its number is free. */
    private void resolveDoubt(Listing listing) {
        Identity attempt = inDoubt;
        if (attempt != null && listing.highest() < attempt.sequence()) {
            highestSeen = attempt.sequence() - 1;
            established = ancestors.size() > 1 && established;
            ancestors = ancestors.stream().filter(each -> !each.equals(attempt)).toList();
        }
        inDoubt = null;
    }

    /** See {@link Store#publish}. */
    public void publish(Identity attempt) {
        try {
            store.publish(attempt);
        } catch (ConflictException e) {
            conflicting = attempt.sequence();
            throw e;
        } catch (OutcomeUnknownException e) {
            inDoubt = attempt;
            advanceTo(attempt);
            throw e;
        }
        advanceTo(attempt);
    }

    private void advanceTo(Identity attempt) {
        highestSeen = attempt.sequence();
        established = true;
        descendFrom(attempt, ancestors);
    }

    /** Applies retention. Only for after a {@link #publish} that returned. */
    public void prune() {
        if (retention.keepLast() == 0) {
            return;
        }
        Identity newest = ancestors.get(0);
        List<Identity> older = ancestors.subList(1, ancestors.size());
        try {
            List<Identity> left = new ArrayList<>(older);
            retention.expired(older, store.list(), store::has, store::has).stream()
                    .filter(this::delete)
                    .forEach(left::remove);
            descendFrom(newest, left);
        } catch (RuntimeException | Error e) {
            warnings.accept("Old checkpoints stay for now: " + (e instanceof CairnException ? e.getMessage() : e));
        }
    }

    private boolean delete(Identity expired) {
        try {
            store.delete(expired.sequence());
            return true;
        } catch (RuntimeException | Error e) {
            warnings.accept("Cannot remove " + store.pathOf(expired.sequence()) + " ("
                    + Objects.requireNonNullElse(e.getCause(), e) + "); the next commit will try again");
            return false;
        }
    }
}
