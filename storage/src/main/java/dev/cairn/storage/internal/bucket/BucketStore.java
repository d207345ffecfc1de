package dev.cairn.storage.internal.bucket;

import dev.cairn.api.CheckpointNames;
import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.catalog.Identity;
import dev.cairn.storage.internal.directory.FileSpool;
import dev.cairn.storage.internal.format.CheckpointFile;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.CheckpointWriter;
import dev.cairn.storage.internal.store.FileNames;
import dev.cairn.storage.internal.store.Listing;
import dev.cairn.storage.internal.store.Probe;
import dev.cairn.storage.internal.store.Store;
import dev.cairn.storage.internal.store.StoredCheckpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Keeps each checkpoint as one object, which all ranks upload together. Completing the upload publishes it, and only if its key is free. */
public final class BucketStore implements Store {
    /** What a rank knows of an attempt. */
    static final class Attempt {
        final Identity identity;
        final ObjectClient.Upload upload;
        boolean hasSegments;

        /** On rank 0, once all parts are uploaded. */
        SortedMap<Integer, String> tags = new TreeMap<>();

        Attempt(Identity identity, ObjectClient.Upload upload) {
            this.identity = identity;
            this.upload = upload;
        }
    }

    private final Storage storage;
    private final Requests requests;
    private final ObjectPath run;
    private final boolean mayOverwrite;
    private final Consumer<String> warnings;
    private final AbandonedUploads leftovers;

    /** On rank 0, the last that was begun. */
    private @Nullable Attempt begun;

    private long highestAtBegin;

    /** {@code mayOverwrite} accepts a server that ignores the condition. */
    public BucketStore(
            Storage storage, Requests requests, ObjectPath run, boolean mayOverwrite, Consumer<String> warnings) {
        this.storage = storage;
        this.requests = requests;
        this.run = run;
        this.mayOverwrite = mayOverwrite;
        this.warnings = warnings;
        leftovers = new AbandonedUploads(requests, run, warnings);
    }

    @Override
    public Path location() {
        return run;
    }

    @Override
    public ObjectPath pathOf(long sequence) {
        return run.resolve(CheckpointNames.of(sequence));
    }

    @Override
    public Listing list() {
        return Listing.of(Io.namesIn(storage, run));
    }

    /** A bucket that can be listed takes any key. */
    @Override
    public void checkCreatable(UUID trial) {}

    @Override
    public Probe probe() {
        return new BucketProbe(requests, run, mayOverwrite, leftovers);
    }

    @Override
    public Identity begin(UUID id, ToLongFunction<Listing> number) {
        List<String> names = Io.namesIn(storage, run);
        Identity identity = new Identity(number.applyAsLong(Listing.of(names)), id);
        ObjectPath object = pathOf(identity.sequence());
        leftovers.sweepIfDue(names, object);
        try {
            begun = new Attempt(identity, requests.get("begin to upload", object, client -> client.begin(object)));
            // From now on, a job that publishes this number aborts the upload. One that has done so meanwhile shows
            // here.
            Listing again = list();
            highestAtBegin = again.highest();
            if (again.highest() >= identity.sequence() && number.applyAsLong(again) > identity.sequence()) {
                throw Store.conflict("Another job published " + object + " first");
            }
            return identity;
        } catch (RuntimeException | Error e) {
            discard(identity);
            throw e;
        }
    }

    @Override
    public CheckpointWriter join(Identity identity, CheckpointWriter.Context context) {
        String upload = context.ranks()
                .broadcast(() ->
                        new Encoder().text(Objects.requireNonNull(begun).upload.id()))
                .text();
        Attempt attempt = context.ranks().rank() == 0
                ? Objects.requireNonNull(begun)
                : new Attempt(identity, new ObjectClient.Upload(pathOf(identity.sequence()), upload));
        Path scratch = Path.of(
                System.getProperty("java.io.tmpdir"),
                FileNames.attempt(identity.id(), "-" + context.ranks().rank()));
        FileSpool spool = new FileSpool(storage, scratch, context.phases(), this::removeScratch);
        return new ObjectWriter(
                attempt,
                requests,
                Io.get("reach", run, () -> requests.buckets.client().limits()),
                spool,
                context);
    }

    private void removeScratch(Path file) {
        try {
            storage.delete(file);
        } catch (IOException | RuntimeException | Error e) {
            warnings.accept("Cannot remove " + file + " (" + e + "). Delete it by hand");
        }
    }

    @Override
    public void publish(Identity identity) {
        Attempt attempt = Objects.requireNonNull(begun);
        // A faster job may have published this number and pruned it again, so that its key is free.
        long highest = list().highest();
        if (highest > identity.sequence() && highest > highestAtBegin) {
            throw Store.conflict("Another job has published " + pathOf(highest) + " meanwhile");
        }
        try {
            new Completion(requests, attempt.upload, attempt.tags, identity.id()).run();
        } catch (OutcomeUnknownException e) {
            leftovers.expectMore();
            throw e;
        }
        leftovers.abortAllOf(attempt.upload.object());
        removeSegments(attempt);
    }

    private void removeSegments(Attempt attempt) {
        if (attempt.hasSegments) {
            leftovers.sweep(
                    List.of(),
                    name -> FileNames.isAttempt(name) && FileNames.idOf(name).equals(attempt.identity.id()));
        }
    }

    @Override
    public void discard(Identity identity) {
        leftovers.expectMore();
        if (begun != null && begun.identity.equals(identity)) {
            leftovers.abort(begun.upload);
            removeSegments(begun);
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

    /** An object is durable when it appears. */
    @Override
    public void sync() {}

    @Override
    public void delete(long sequence) {
        Io.run("remove", pathOf(sequence), () -> storage.delete(pathOf(sequence)));
    }

    @Override
    public void setPinned(Identity checkpoint, boolean pinned) {
        checkIsHere(checkpoint);
        ObjectPath pin = run.resolve(CheckpointNames.pinOf(checkpoint.sequence()));
        if (pinned) {
            requests.run("write", pin, client -> client.put(pin, new byte[0]));
        } else {
            Io.run("remove", pin, () -> storage.delete(pin));
        }
    }
}
