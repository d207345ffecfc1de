package dev.cairn.storage.internal.bucket;

import dev.cairn.api.StorageException;
import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.FileNames;
import dev.cairn.storage.internal.store.Probe;
import dev.cairn.storage.internal.store.Store;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Tries what a commit needs of a bucket: to write, and to be refused an object that exists. */
final class BucketProbe implements Probe {
    private final Requests requests;
    private final ObjectPath run;
    private final boolean mayOverwrite;
    private final AbandonedUploads leftovers;
    private @Nullable ObjectPath object;
    private boolean written;
    private boolean readOnly;
    private boolean passed;

    BucketProbe(Requests requests, ObjectPath run, boolean mayOverwrite, AbandonedUploads leftovers) {
        this.requests = requests;
        this.run = run;
        this.mayOverwrite = mayOverwrite;
        this.leftovers = leftovers;
    }

    @Override
    public Encoder publish(UUID id) {
        if (requests.buckets.probed.contains(run)) {
            return new Encoder();
        }
        ObjectPath probe = run.resolve(FileNames.probe(id, ""));
        object = probe;
        try {
            requests.run("write", probe, client -> client.put(probe, new byte[1]));
        } catch (StorageException e) {
            readOnly = RequestFailure.caused(e, RequestFailure.Kind.DENIED);
            throw e;
        }
        written = true;
        // Another job may have removed the object as a leftover, but it does that only once.
        if (!mayOverwrite && overwrites(probe) && overwrites(probe)) {
            throw new StorageException(
                    "The server of " + run
                            + " ignores If-None-Match, so two jobs could overwrite each other's checkpoints."
                            + " Use a server that honours it. If only one job ever writes there, say allow(Slip.OVERWRITING_SERVER) on the builder");
        }
        passed = true;
        return new Encoder().text(probe.name());
    }

    private boolean overwrites(ObjectPath probe) {
        ObjectClient.Upload upload = requests.get("begin to upload", probe, client -> client.begin(probe));
        try {
            String tag = requests.get(
                    "upload",
                    probe,
                    client -> client.uploadPart(upload, 1, 1, () -> new ByteArrayInputStream(new byte[1])));
            requests.run("upload", probe, client -> client.complete(upload, new TreeMap<>(Map.of(1, tag))));
            return true;
        } catch (StorageException e) {
            if (RequestFailure.caused(e, RequestFailure.Kind.CONDITION)) {
                return false;
            }
            throw RequestFailure.caused(e, RequestFailure.Kind.NO_UPLOAD)
                    ? Store.conflict("Another job removed " + probe)
                    : e;
        } finally {
            leftovers.abort(upload);
        }
    }

    @Override
    public boolean wasWritten() {
        return written;
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    @Override
    public boolean isVisible(Decoder published) {
        return exists(run.resolve(published.text()));
    }

    @Override
    public boolean isGone() {
        // This is asked only if some rank has not seen it.
        passed = false;
        return !exists(Objects.requireNonNull(object));
    }

    private boolean exists(ObjectPath probe) {
        try {
            requests.run("read", probe, client -> client.read(probe, null, 0, ByteBuffer.allocate(1)));
            return true;
        } catch (StorageException e) {
            if (Io.isAbsent(e)) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public void discard() {
        if (passed && !mayOverwrite) {
            requests.buckets.probed.add(run);
        }
        if (object != null && !readOnly) {
            leftovers.delete(object);
        }
    }
}
