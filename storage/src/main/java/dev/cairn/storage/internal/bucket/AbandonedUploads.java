package dev.cairn.storage.internal.bucket;

import dev.cairn.api.CheckpointNames;
import dev.cairn.api.StorageException;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.store.FileNames;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Removes the unfinished uploads and the hidden objects of one run, and nothing else. A failure only warns. */
final class AbandonedUploads {
    private final Requests requests;
    private final ObjectPath run;
    private final Consumer<String> warnings;
    private boolean mayList = true;

    /** Whether something may have been left since the last {@link #sweep}. */
    private boolean isDue = true;

    AbandonedUploads(Requests requests, ObjectPath run, Consumer<String> warnings) {
        this.requests = requests.briefly();
        this.run = run;
        this.warnings = warnings;
    }

    /** Before a commit: removes all but the uploads of its own name, among which the condition on the completion decides. */
    void sweepIfDue(List<String> names, ObjectPath spared) {
        if (isDue) {
            isDue = false;
            sweep(names, name -> !name.equals(spared.name()));
        }
    }

    /** Removes what is Cairn's and passes a test. {@code names} are those of the run's objects. */
    void sweep(List<String> names, Predicate<String> test) {
        Predicate<String> isHidden = name -> FileNames.isAttempt(name) || FileNames.isProbe(name);
        List<ObjectClient.Upload> uploads = uploads(run.prefix());
        // MinIO lists none under a prefix.
        (uploads.isEmpty() && !run.key().isEmpty() ? uploads("") : uploads)
                .stream()
                        .filter(upload -> upload.object()
                                .equals(run.resolve(upload.object().name())))
                        .filter(upload -> test.and(isHidden.or(
                                        name -> CheckpointNames.sequenceOf(name).isPresent()))
                                .test(upload.object().name()))
                        .forEach(this::abort);
        names.stream().filter(isHidden.and(test)).map(run::resolve).forEach(this::delete);
    }

    /** Once an object exists. Retention will free its name, and no other job's upload must succeed then. */
    void abortAllOf(ObjectPath object) {
        uploads(object.key()).stream()
                .filter(upload -> upload.object().equals(object))
                .forEach(this::abort);
    }

    private List<ObjectClient.Upload> uploads(String prefix) {
        try {
            return mayList
                    ? requests.get("list the uploads of", run, client -> client.uploads(run.bucket(), prefix))
                    : List.of();
        } catch (RuntimeException | Error e) {
            mayList = !(e instanceof StorageException refusal
                    && RequestFailure.caused(refusal, RequestFailure.Kind.DENIED));
            warn("the abandoned uploads of " + run, e);
            return List.of();
        }
    }

    void abort(ObjectClient.Upload upload) {
        try {
            requests.run("abort the upload of", upload.object(), client -> client.abort(upload));
        } catch (RuntimeException | Error e) {
            if (!(e instanceof StorageException gone
                    && (RequestFailure.caused(gone, RequestFailure.Kind.NO_UPLOAD) || Io.isAbsent(gone)))) {
                warn("the unfinished upload of " + upload.object(), e);
            }
        }
    }

    void delete(ObjectPath object) {
        try {
            requests.run("remove", object, client -> client.delete(object));
        } catch (RuntimeException | Error e) {
            warn(object.toString(), e);
        }
    }

    /** A request to begin an upload may have had its effect twice. */
    void expectMore() {
        isDue = true;
    }

    private void warn(String what, Throwable failure) {
        isDue = true;
        String reason = failure.getCause() instanceof IOException cause ? Io.reason(cause) : failure.toString();
        warnings.accept("Cannot remove " + what + " (" + reason + "); "
                + (mayList
                        ? "the next commit will try again"
                        : "allow s3:ListBucketMultipartUploads, or give the bucket a rule that aborts old uploads"));
    }
}
