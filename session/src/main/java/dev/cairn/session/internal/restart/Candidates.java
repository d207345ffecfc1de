package dev.cairn.session.internal.restart;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.mpi.internal.Collectives;
import dev.cairn.session.internal.exchange.Workplace;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.storage.internal.directory.Attempt;
import dev.cairn.storage.internal.directory.Listing;
import dev.cairn.storage.internal.format.Catalog;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.Identity;
import dev.cairn.storage.internal.format.Summary;
import dev.cairn.storage.internal.io.Io;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checkpoints that a restart may begin from, in the order in which it tries them. Rank 0 chooses and opens each. */
final class Candidates {
    private final Workplace place;
    private final @Nullable Checkpoint chosen;
    private long below = Long.MAX_VALUE;
    private @Nullable Listing listing;
    private @Nullable CheckpointFile file;
    private List<Identity> ancestors = List.of();

    /** Takes the one checkpoint to try, or null for those of the directory, newest first. */
    Candidates(Workplace place, @Nullable Checkpoint chosen) {
        this.place = place;
        this.chosen = chosen;
    }

    /** Collective. Opens the next checkpoint on all ranks; null if there is none left. */
    @Nullable
    Restart next() {
        Collectives collectives = place.peers().collectives();
        long limit = below;
        for (int tries = 1; ; tries++) {
            Decoder offer = collectives.broadcast(this::offer);
            if (!offer.flag()) {
                return null;
            }
            Identity identity = Identity.decode(offer);
            Path path = pathOf(identity.sequence());
            CheckpointFile opened = file != null ? file : join(path, identity);
            // A writer in another job may have pruned it since rank 0 opened it.
            boolean pruned = collectives.any(opened == null)
                    && collectives
                            .broadcast(() -> new Encoder().flag(isGone(path)))
                            .flag();
            if (!pruned) {
                if (opened == null) {
                    throw Attempt.notShared(path, null);
                }
                return new Restart(new OpenCheckpoint(
                        opened,
                        Summary.decode(offer),
                        Catalog.decode(new Decoder(offer.view()), opened.version()),
                        place.peers()));
            }
            if (tries == Listing.MAX_TRIES) {
                throw new StorageException("Another job deletes the checkpoints in " + place.directory()
                        + " faster than all ranks can open one. Pin one, or let that job keep more");
            }
            reject();
            below = limit;
        }
    }

    private Encoder offer() {
        CheckpointFile opened = chosen != null ? CheckpointFile.open(place.storage(), chosen.path()) : openNewest();
        file = opened;
        if (opened == null) {
            return new Encoder().flag(false);
        }
        if (chosen instanceof CheckpointInfo info && !info.identity().id().equals(opened.id())) {
            throw new StorageException(chosen.path()
                    + " has been replaced by another checkpoint since it was listed. List the checkpoints again");
        }
        Summary summary = opened.summary();
        ancestors = summary.ancestors();
        Encoder out = new Encoder().flag(true);
        new Identity(below, opened.id()).encode(out);
        return summary.withParentOnly().encode(out).bytes(opened.catalog());
    }

    private @Nullable CheckpointFile openNewest() {
        for (int listings = 1; ; listings++) {
            listing = Listing.confirmed(place.storage(), place.directory());
            Long sequence = listing.sequences().lower(below);
            if (sequence == null) {
                return null;
            }
            long limit = below;
            below = sequence;
            try {
                return CheckpointFile.open(place.storage(), pathOf(sequence));
            } catch (StorageException e) {
                if (!Io.isAbsent(e) || listings == Listing.MAX_TRIES) {
                    throw e;
                }
                below = limit;
            }
        }
    }

    private Path pathOf(long sequence) {
        return chosen != null ? chosen.path() : place.directory().resolve(Listing.nameOf(sequence));
    }

    /** Opens the file that rank 0 has open; null if this rank has none of that name. */
    private @Nullable CheckpointFile join(Path path, Identity identity) {
        try {
            file = openIfPresent(path);
        } catch (DamagedCheckpointException | FormatTooNewException e) {
            // Rank 0 has read a sound header, so this is another file, and no reason to give up the checkpoint.
            throw Attempt.notShared(path, e);
        }
        if (file != null && !file.id().equals(identity.id())) {
            throw Attempt.notShared(path, null);
        }
        return file;
    }

    private boolean isGone(Path path) {
        try (CheckpointFile again = openIfPresent(path)) {
            return again == null;
        }
    }

    private @Nullable CheckpointFile openIfPresent(Path path) {
        try {
            return CheckpointFile.open(place.storage(), path);
        } catch (StorageException e) {
            if (Io.isAbsent(e)) {
                return null;
            }
            throw e;
        }
    }

    /** Whether the last listing, which only rank 0 has, shows a checkpoint before the one that was tried last. */
    boolean hasOlder() {
        return listing != null && listing.sequences().lower(below) != null;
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
        place.run().descendFrom(loaded.identity(), ancestors);
        if (listing != null) {
            place.run().accept(listing);
        }
    }
}
