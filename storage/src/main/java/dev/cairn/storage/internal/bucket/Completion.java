package dev.cairn.storage.internal.bucket;

import dev.cairn.api.OutcomeUnknownException;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Completes the upload of a checkpoint. A reply may be lost although the request had its effect, so after any failure the object itself is asked. */
final class Completion {
    private final Requests requests;
    private final ObjectClient.Upload upload;
    private final SortedMap<Integer, String> tags;
    private final UUID id;

    /** Whether some request may have had its effect, or may still have it. */
    private boolean isInDoubt;

    Completion(Requests requests, ObjectClient.Upload upload, SortedMap<Integer, String> tags, UUID id) {
        this.requests = requests;
        this.upload = upload;
        this.tags = tags;
        this.id = id;
    }

    /** As {@link Store#publish}. */
    void run() {
        ObjectPath object = upload.object();
        try {
            requests.run("publish", object, this::tryOnce);
        } catch (RuntimeException | Error e) {
            if (isInDoubt) {
                throw new OutcomeUnknownException(
                        "The reply to publishing " + object
                                + " was lost, and the server does not tell what became of it ("
                                + (e.getCause() instanceof IOException cause ? Io.reason(cause) : e)
                                + "). Nothing was deleted; begin and commit again, or restart",
                        e);
            }
            throw e;
        }
    }

    private void tryOnce(ObjectClient client) throws RequestFailure {
        boolean wasInDoubt = isInDoubt;
        isInDoubt = true;
        try {
            client.complete(upload, tags);
        } catch (RequestFailure failure) {
            UUID found = idOfObject(client);
            if (id.equals(found)) {
                return;
            }
            // The client itself may have tried more than once, so a refusal settles nothing until the object has been
            // seen.
            isInDoubt = found == null && (wasInDoubt || failure.kind() == RequestFailure.Kind.PASSING);
            if (found != null) {
                throw Store.conflict("Another job published " + upload.object() + " first");
            }
            boolean isGone =
                    failure.kind() == RequestFailure.Kind.NO_UPLOAD || failure.kind() == RequestFailure.Kind.CONDITION;
            if (isGone && !isInDoubt) {
                throw Store.conflict("Another job removed the unfinished upload of " + upload.object());
            }
            throw failure;
        }
    }

    /** Null if there is no object. */
    private @Nullable UUID idOfObject(ObjectClient client) throws RequestFailure {
        ByteBuffer header = ByteBuffer.allocate(Header.END);
        try {
            client.read(upload.object(), null, 0, header);
            return Header.idIn(header.clear());
        } catch (RequestFailure e) {
            if (e.kind() == RequestFailure.Kind.NO_OBJECT) {
                return null;
            }
            throw e;
        }
    }
}
