package dev.cairn.session.internal.load;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.Slip;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.Finding;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.exchange.SessionContext;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.session.internal.safeguard.Safeguard;
import dev.cairn.storage.internal.catalog.Catalog;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.catalog.Summary;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.store.Fallback;
import dev.cairn.storage.internal.store.Listing;
import dev.cairn.storage.internal.store.Store;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The checkpoints that a restart may begin from, in the order in which it tries them. Rank 0 chooses and opens each. */
final class Candidates {
    private final SessionContext session;
    private final Store store;
    private final @Nullable Checkpoint chosen;
    private final Safeguard safeguard;
    private final Fallback fallback;
    private @Nullable Opened opened;
    private boolean ownLineage;
    private boolean fellBack;

    /** What was wrong with the checkpoint that was tried last, until the next try has dealt with it. */
    private @Nullable String damage;

    /** After the last try: the directory has older checkpoints that are no ancestors of the damaged ones. */
    boolean othersExist;

    private boolean isHere;
    private long tried;
    private @Nullable Listing listing;
    private @Nullable StoredCheckpoint file;
    private List<Identity> ancestors = List.of();

    /**
     * Takes the one checkpoint to try, or null for the newest of the directory and its ancestors.
     *
     * @param ownLineage whether to begin with the session's last checkpoint, even if the directory has a newer one
     */
    Candidates(SessionContext session, Safeguard safeguard, @Nullable Checkpoint chosen, boolean ownLineage) {
        this.session = session;
        this.safeguard = safeguard;
        this.chosen = chosen;
        this.ownLineage = ownLineage;
        store = session.run().store();
        fallback = new Fallback(store);
    }

    /** Collective. Opens the next checkpoint on all ranks; null if there is none left. */
    @Nullable
    Restart next() {
        Collectives collectives = session.context().collectives();
        for (int tries = 1; ; tries++) {
            Decoder offer = collectives.broadcast(this::offer);
            if (!offer.flag()) {
                othersExist = offer.flag();
                return null;
            }
            Identity identity = Identity.decode(offer);
            Path path = pathOf(identity.sequence());
            StoredCheckpoint own = file != null ? file : join(path, identity);
            // A writer in another job may have pruned it since rank 0 opened it.
            boolean pruned = collectives.any(own == null)
                    && collectives
                            .broadcast(() -> new Encoder().flag(isGone(path)))
                            .flag();
            if (!pruned) {
                if (own == null) {
                    throw Store.notShared(path, null);
                }
                CheckpointInfo info = CheckpointInfo.of(path, identity.id(), Summary.decode(offer.view()), own.size());
                StoredCheckpoint.Source source = own.source(offer.view(), collectives.rank(), collectives.size());
                opened = new Opened(info, source.catalog(), new Restart(source));
                return opened.restart();
            }
            if (tries == Listing.MAX_TRIES) {
                throw new StorageException("Another job deletes the checkpoints in " + session.directory()
                        + " faster than all ranks can open one. Pin one, or let that job keep more");
            }
            reject();
        }
    }

    /** What {@link #next} gave last. */
    Opened opened() {
        return Objects.requireNonNull(opened);
    }

    private Encoder offer() {
        StoredCheckpoint opened =
                chosen != null ? store.open(CheckpointInfo.addressOf(chosen), readers()) : openNewest();
        file = opened;
        if (opened == null) {
            return new Encoder()
                    .flag(false)
                    .flag(listing != null && listing.sequences().lower(tried) != null);
        }
        if (chosen instanceof CheckpointInfo info && !info.identity().id().equals(opened.id())) {
            throw new StorageException(CheckpointInfo.addressOf(chosen)
                    + " has been replaced by another checkpoint since it was listed. List the checkpoints again");
        }
        isHere = !(chosen instanceof CheckpointInfo info) ? chosen == null : store.has(info.identity());
        Summary summary = opened.summary();
        ancestors = store.ancestorsIn(summary.ancestry());
        Encoder out = new Identity(tried, opened.id()).encode(new Encoder().flag(true));
        return out.bytes(summary.withParentOnly().encode()).bytes(opened.catalog());
    }

    private @Nullable StoredCheckpoint openNewest() {
        if (damage != null) {
            fallback.damaged(tried);
        }
        for (int listings = 1; ; listings++) {
            Listing found = store.listConfirmed();
            listing = found;
            if (ownLineage) {
                restrictToOwnLineage();
            }
            Long sequence = next(found);
            if (sequence == null) {
                if (!fellBack) {
                    session.run().checkFirstRun(found);
                }
                return null;
            }
            tried = sequence;
            if (damage != null) {
                session.warnings()
                        .accept(damage + ". The load falls back to "
                                + store.pathOf(sequence).getFileName());
                damage = null;
            }
            try {
                StoredCheckpoint opened = store.open(pathOf(sequence), readers());
                if (!fallback.skips(new Identity(sequence, opened.id()))) {
                    return opened;
                }
                opened.close();
            } catch (StorageException e) {
                if (!Io.isAbsent(e) || listings >= Listing.MAX_TRIES) {
                    throw e;
                }
            }
        }
    }

    private void restrictToOwnLineage() {
        ownLineage = false;
        List<Identity> lineage = session.run().lineage();
        if (!lineage.isEmpty()) {
            fallback.restrictTo(lineage);
            Path last = pathOf(lineage.get(0).sequence());
            tried = lineage.get(0).sequence();
            try (StoredCheckpoint head = store.openIfPresent(last)) {
                if (head == null || !head.id().equals(lineage.get(0).id())) {
                    throw new StorageException(
                            last
                                    + ", the last checkpoint of this session, has been moved or deleted. Put it back, or choose another with load(checkpoint)");
                }
            }
        }
    }

    private @Nullable Long next(Listing found) {
        return fallback.hasCrossedToEarlierRun() && safeguard.refuses(earlierRun()) ? null : fallback.next(found);
    }

    private Finding earlierRun() {
        return new Finding(
                Slip.UNRELATED_FALLBACK,
                "",
                "A damaged checkpoint in " + session.directory()
                        + " has no parent, so the one before it belongs to an earlier run",
                "Choose a checkpoint with load(checkpoint), or move the files away to start afresh");
    }

    private int readers() {
        return session.context().channel().size();
    }

    private Path pathOf(long sequence) {
        return chosen != null ? CheckpointInfo.addressOf(chosen) : store.pathOf(sequence);
    }

    /** Opens the file that rank 0 has open; null if this rank has none of that name. */
    private @Nullable StoredCheckpoint join(Path path, Identity identity) {
        try {
            file = store.openIfPresent(path, readers());
        } catch (DamagedCheckpointException | FormatTooNewException e) {
            // Rank 0 has read a sound header, so this is another file, and no reason to give up the checkpoint.
            throw Store.notShared(path, e);
        }
        if (file != null && !file.id().equals(identity.id())) {
            throw Store.notShared(path, null);
        }
        return file;
    }

    private boolean isGone(Path path) {
        try (StoredCheckpoint again = store.openIfPresent(path)) {
            return again == null;
        }
    }

    /** Gives up the checkpoint that was tried last as damaged. */
    void passOver(String why) {
        damage = why;
        reject();
        fellBack = true;
    }

    /** Closes the checkpoint that was tried last. */
    void reject() {
        if (file != null) {
            file.close();
            file = null;
        }
    }

    /** Makes the checkpoint that was tried last the parent of the session's next. */
    void accept(CheckpointInfo loaded) {
        if (session.context().rank() == 0) {
            session.run().continueFrom(loaded.identity(), ancestors, isHere);
            if (listing != null) {
                session.run().accept(listing);
            }
            if (fallback.hasCrossedToEarlierRun()) {
                safeguard.check(List.of(earlierRun()));
            }
        }
    }

    /** The checkpoint that a restart reads. */
    record Opened(CheckpointInfo info, Catalog catalog, Restart restart) {}
}
