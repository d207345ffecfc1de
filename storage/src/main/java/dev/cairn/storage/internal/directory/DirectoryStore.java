package dev.cairn.storage.internal.directory;

import dev.cairn.api.CheckpointNames;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.format.Alignment;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.format.Join;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.OpenFile;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.FileNames;
import dev.cairn.storage.internal.store.Listing;
import dev.cairn.storage.internal.store.Probe;
import dev.cairn.storage.internal.store.Store;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each checkpoint as a file, which all ranks write under a hidden name, and perhaps a folder of parts. It takes no lock. Two jobs exclude each
 * other because each creates its hidden file <em>before</em> it lists and removes those of others: of two attempts that
 * overlap, at least one sees the other's file, hidden or published.
 */
public final class DirectoryStore implements Store {
    private final Storage storage;
    private final Path directory;
    private final Form form;
    private final Leftovers leftovers;
    private final PartFolders folders;
    private final @Nullable Increments increments;
    /** The directories in which this store made a subdirectory. */
    private final Set<Path> extended = new HashSet<>();
    /** The number of the last attempt since which the directories above are known to be synced, or 0. */
    private long parentsSyncedAt;

    private boolean probesCleared;

    public DirectoryStore(Storage storage, Path directory, Form form, Consumer<String> warnings) {
        this.storage = storage;
        this.directory = directory;
        this.form = form;
        leftovers = new Leftovers(storage, directory, warnings);
        folders = new PartFolders(storage, directory, warnings);
        increments = form.incremental() ? new Increments(folders, form.hasFallback()) : null;
    }

    @Override
    public Path location() {
        return directory;
    }

    @Override
    public Path pathOf(long sequence) {
        return directory.resolve(CheckpointNames.of(sequence));
    }

    private Path hidden(UUID id, String suffix) {
        return directory.resolve(FileNames.attempt(id, suffix));
    }

    @Override
    public Listing list() {
        return Listing.of(names());
    }

    private List<String> names() {
        return Io.namesIn(storage, directory);
    }

    @Override
    public void checkCreatable(UUID trial) {
        MissingDirectory.nearestExisting(storage, directory, trial, leftovers::remove);
    }

    @Override
    public Probe probe() {
        return new ProbeFile(storage, directory, leftovers::remove);
    }

    @Override
    public Identity begin(UUID id, ToLongFunction<Listing> number) {
        // Closing hands the id to the file server, where other hosts will look for it.
        try (OpenFile file = create(id)) {
            List<String> names = names();
            Listing listing = Listing.of(names);
            Identity attempt = new Identity(number.applyAsLong(listing), id);
            if (listing.highest() < parentsSyncedAt) {
                // Whoever made the directory anew has hardly synced it.
                parentsSyncedAt = 0;
            }
            leftovers.clear(names, id);
            // A probe may be a live reader's, which then has to try again, so they are removed only once.
            names.stream()
                    .filter(name -> !probesCleared && FileNames.isProbe(name))
                    .map(directory::resolve)
                    .forEach(leftovers::remove);
            probesCleared = true;
            if (form.parts() != null) {
                folders.create(id);
            }
            file.write(Header.draft(id), 0);
            return attempt;
        } catch (RuntimeException | Error e) {
            discard(id);
            throw e;
        }
    }

    private OpenFile create(UUID id) {
        Path hidden = hidden(id, "");
        try {
            return OpenFile.create(storage, hidden);
        } catch (StorageException e) {
            if (Io.isAbsent(e)) {
                parentsSyncedAt = 0;
                Io.createDirectories(storage, directory.toAbsolutePath(), extended::add);
            } else {
                // The quota may be too full of leftovers even for an empty file.
                List<String> names = names();
                if (names.stream().noneMatch(FileNames::isAttempt)) {
                    throw e;
                }
                leftovers.clear(names, id);
                leftovers.remove(hidden);
            }
            return OpenFile.create(storage, hidden);
        }
    }

    @Override
    public CheckpointWriter join(Identity attempt, CheckpointWriter.Context context) {
        Path hidden = hidden(attempt.id(), "");
        OpenFile file = Publication.openWithId(storage, hidden, attempt.id());
        if (file == null) {
            throw Store.notShared(hidden, null);
        }
        FileSpool spool = new FileSpool(
                storage, hidden(attempt.id(), "-" + context.ranks().rank()), context.phases(), leftovers::remove);
        return form.parts() == null
                ? new FileWriter(file, attempt.id(), new Alignment(form.alignment()), spool, context)
                : new PartsWriter(folders, file, attempt, form, spool, context, increments);
    }

    @Override
    public void publish(Identity attempt) {
        IOException above = parentsSyncedAt == 0 ? syncParents() : null;
        Path published = pathOf(attempt.sequence());
        Path hidden = hidden(attempt.id(), "");
        if (form.parts() != null) {
            folders.show(attempt);
        }
        IOException notLinked = new Publication(storage, hidden, published, attempt.id()).run();
        parentsSyncedAt = above == null ? attempt.sequence() : 0;
        if (form.parts() == null) {
            leftovers.remove(hidden);
        }
        try {
            storage.syncDirectory(directory);
            if (above != null) {
                throw above;
            }
        } catch (IOException | RuntimeException | Error e) {
            throw new OutcomeUnknownException(
                    published + " is whole, but its directory could not be synced (" + e
                            + "), so a power loss could take it back. Nothing was deleted; begin and commit again, or restart",
                    e);
        }
        if (form.parts() != null) {
            // Until the name was durable, this marked the folder.
            leftovers.remove(hidden);
        }
        if (notLinked != null && form.incremental()) {
            folders.warnOfNoLinks(Io.reason(notLinked));
        }
    }

    /**
     * Makes the path to the directory durable, whoever made it: a script, or a job that died before it got this far.
     * A parent that this session did not change may well be unreadable, or on a mount that cannot sync; a failing device is another matter, and its error is returned. */
    private @Nullable IOException syncParents() {
        IOException failure = null;
        for (Path parent = directory.toAbsolutePath().getParent(); parent != null; parent = parent.getParent()) {
            try {
                storage.syncDirectory(parent);
            } catch (IOException e) {
                if (extended.contains(parent)) {
                    throw Io.failure("sync the directory", parent, e);
                }
                if (Io.reason(e).contains("Input/output error")) {
                    failure = new IOException(parent + ": " + Io.reason(e), e);
                }
            }
        }
        return failure;
    }

    @Override
    public void discard(Identity attempt) {
        discard(attempt.id());
    }

    private void discard(UUID id) {
        if (form.parts() == null) {
            leftovers.remove(hidden(id, ""));
        } else {
            leftovers.removeParts(id, true);
        }
    }

    @Override
    public StoredCheckpoint open(Path checkpoint) {
        return CheckpointFile.open(storage, checkpoint);
    }

    @Override
    public Remains remainsOf(Path checkpoint) {
        return CheckpointFile.remainsOf(storage, checkpoint);
    }

    @Override
    public void sync() {
        Io.run("sync the directory", directory, () -> storage.syncDirectory(directory));
    }

    @Override
    public void delete(long sequence) {
        Path path = pathOf(sequence);
        UUID ofTop;
        try (OpenFile file = OpenFile.toReadIfPresent(storage, path)) {
            ofTop = file == null ? null : Header.idOfTop(file);
        }
        if (ofTop == null) {
            Io.run("remove", path, () -> storage.delete(path));
        } else {
            leftovers.retire(path, ofTop);
            leftovers.removeParts(ofTop, false);
        }
    }

    public static void checkIsFree(Storage storage, Path out) {
        try (OpenFile taken = OpenFile.toReadIfPresent(storage, out)) {
            if (taken != null) {
                throw new StorageException(out + " exists already. Remove it, or choose another name");
            }
        }
    }

    /** Writes a checkpoint again as one file, which appears whole or not at all, and replaces nothing. */
    public void join(Path checkpoint, Path out, UUID scratch) {
        Path hidden = out.resolveSibling(".cairn-join-" + scratch + ".tmp");
        checkIsFree(storage, out);
        try (CheckpointFile from = CheckpointFile.open(storage, checkpoint)) {
            try (OpenFile to = OpenFile.create(storage, hidden)) {
                Join.copy(from, to);
                to.sync();
            }
            new Publication(storage, hidden, out, from.id()).run();
        } finally {
            leftovers.remove(hidden);
        }
        Path parent = out.toAbsolutePath().resolveSibling("");
        Io.run("sync the directory", parent, () -> storage.syncDirectory(parent));
    }

    @Override
    public void setPinned(Identity checkpoint, boolean pinned) {
        checkIsHere(checkpoint);
        Path pin = directory.resolve(CheckpointNames.pinOf(checkpoint.sequence()));
        if (!pinned) {
            Io.run("remove", pin, () -> storage.delete(pin));
            return;
        }
        try {
            OpenFile.create(storage, pin).close();
        } catch (StorageException e) {
            if (!(e.getCause() instanceof FileAlreadyExistsException)) {
                throw e;
            }
        }
        sync();
    }
}
