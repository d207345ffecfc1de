package dev.cairn.session;

import dev.cairn.api.Checkpoint;
import dev.cairn.api.CheckpointReader;
import dev.cairn.api.Communicator;
import dev.cairn.api.DamagedCheckpointException;
import dev.cairn.api.FormatTooNewException;
import dev.cairn.api.MappingException;
import dev.cairn.api.Session;
import dev.cairn.api.SessionFactory;
import dev.cairn.api.Slip;
import dev.cairn.api.internal.Environment;
import dev.cairn.api.internal.Finding;
import dev.cairn.api.internal.HostName;
import dev.cairn.api.internal.Names;
import dev.cairn.api.io.Storage;
import dev.cairn.mpi.internal.Endpoint;
import dev.cairn.mpi.internal.TaskScope;
import dev.cairn.session.internal.reader.Readers;
import dev.cairn.session.internal.report.CheckpointInfo;
import dev.cairn.session.internal.report.Listeners;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.Listing;
import dev.cairn.storage.internal.store.Pruning;
import dev.cairn.storage.internal.store.Store;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.net.URI;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sessions and the checkpoints of one directory. */
record Factory(Path directory, @Nullable Path traceDirectory, Settings settings) implements SessionFactory {
    private static final int MAX_FILE_NAME_BYTES = 255;

    @Override
    public Session openSession() {
        List<Finding> findings = TaskScope.current()
                .filter(task -> task.size() > 1)
                .map(
                        task -> new Finding(
                                Slip.SOLO_SESSION,
                                "",
                                "Rank " + task.rank() + " of " + task.size() + " (on " + HostName.local()
                                        + ") called openSession() without a communicator, so it is a job of its own in "
                                        + directory,
                                "Call openSession(world), or openSession(world.split(world.rank(), 0)) for ranks with a directory each"))
                .stream()
                .toList();
        return RankSession.open(Endpoint.solo(), this, findings);
    }

    @Override
    public Session openSession(Communicator ranks) {
        return RankSession.open(ranks, this, List.of());
    }

    @Override
    public List<Checkpoint> checkpoints() {
        Store store = store();
        List<Checkpoint> checkpoints = new ArrayList<>();
        long highestTried = -1;
        // If a writer prunes even the newest of a listing before it is opened, there is a newer one by then.
        for (int tries = 0; tries < Listing.MAX_TRIES; tries++) {
            boolean pruned = false;
            for (long sequence : store.listConfirmed().sequences().tailSet(highestTried, false)) {
                pruned = !describe(store, sequence, checkpoints);
                highestTried = sequence;
            }
            if (!pruned) {
                break;
            }
        }
        return List.copyOf(checkpoints);
    }

    @Override
    public Optional<Checkpoint> latest() {
        Store store = store();
        List<Checkpoint> found = new ArrayList<>();
        for (long sequence : store.listConfirmed().sequences().descendingSet()) {
            if (!describe(store, sequence, found)) {
                // A writer has pruned it, so the listing is out of date.
                return SessionFactory.super.latest();
            }
            if (!found.isEmpty()) {
                break;
            }
        }
        return found.stream().findFirst();
    }

    /** Adds a checkpoint to the list if it can be understood, and tells whether its file is still there. */
    private boolean describe(Store store, long sequence, List<Checkpoint> checkpoints) {
        try (StoredCheckpoint file = store.openIfPresent(store.pathOf(sequence))) {
            if (file == null) {
                return false;
            }
            checkpoints.add(CheckpointInfo.of(file.path(), file.id(), file.summary(), file.size()));
        } catch (DamagedCheckpointException | FormatTooNewException e) {
            settings.listeners().warn(0, e.getMessage() + ". It is left out of the list");
        }
        return true;
    }

    @Override
    public SessionFactory forRun(String name) {
        Names.text(Names.segment(name, "The run name"), MAX_FILE_NAME_BYTES, "The run name");
        String refusal = "The run name " + Names.quote(name)
                + " cannot name a directory of its own here; choose a plain file name";
        try {
            Path child = directory.resolve(name);
            if (!String.valueOf(child.getFileName()).equals(name) || Listing.isReserved(name)) {
                throw new MappingException(refusal);
            }
            return new Factory(child, traceDirectory == null ? null : traceDirectory.resolve(name), settings);
        } catch (InvalidPathException e) {
            throw new MappingException(refusal + ", or run the JVM in a UTF-8 locale", e);
        }
    }

    @Override
    public void pin(Checkpoint checkpoint) {
        store().setPinned(identityOf(checkpoint), true);
    }

    @Override
    public void unpin(Checkpoint checkpoint) {
        store().setPinned(identityOf(checkpoint), false);
    }

    @Override
    public boolean isPinned(Checkpoint checkpoint) {
        Store store = store();
        return store.list().pinned().contains(checkpoint.sequence())
                && store.has(new Identity(checkpoint.sequence(), checkpoint.id()));
    }

    @Override
    public List<Path> prune() {
        requireDirectory("pruneUris()");
        return pruning().delete();
    }

    @Override
    public List<URI> pruneUris() {
        return pruning().delete().stream().map(Path::toUri).toList();
    }

    @Override
    public List<URI> prunableUris() {
        return pruning().expired().stream().map(Path::toUri).toList();
    }

    private void requireDirectory(String instead) {
        if (directory instanceof ObjectPath) {
            throw new UnsupportedOperationException(
                    directory + " is in a bucket, so its checkpoints have no Path. Use " + instead);
        }
    }

    @Override
    public List<Path> prunable() {
        requireDirectory("prunableUris()");
        return pruning().expired();
    }

    private Store store() {
        return settings.store(directory, storage(), 0, Environment.REAL);
    }

    private Storage storage() {
        return settings.storage(0, Environment.REAL, settings.timeout());
    }

    private Pruning pruning() {
        Storage storage = storage();
        Store store = settings.store(directory, storage, 0, Environment.REAL);
        Listeners listeners = settings.listeners();
        Consumer<Path> verifier = file -> {
            try (CheckpointReader reader = Readers.open(store, storage, settings.threads(), file)) {
                reader.verify(listeners::progressed);
            }
        };
        return new Pruning(store, settings.retention(), verifier, warning -> listeners.warn(0, warning));
    }

    private static Identity identityOf(Checkpoint checkpoint) {
        if (checkpoint instanceof CheckpointInfo info) {
            return info.identity();
        }
        throw new IllegalArgumentException("Give a checkpoint that came from Cairn, not a "
                + checkpoint.getClass().getName());
    }
}
