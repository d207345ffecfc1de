package dev.cairn.storage.internal.bucket;

import dev.cairn.api.ObjectStore;
import dev.cairn.storage.internal.io.ObjectPath;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The requests that Cairn makes of an object store. Each is tried once, and fails with a {@link RequestFailure}. Thread-safe. */
public interface ObjectClient {
    /** Makes a client from the settings of the environment. A {@code ServiceLoader} finds it. */
    interface Provider {
        /** {@code silence} is how long the server may say nothing before a request fails. */
        ObjectClient connect(Duration silence) throws RequestFailure;

        /** The client is of no more use, and must not be given out again. */
        void forget(ObjectClient client);
    }

    /** The object that a read has met. {@code tag} changes when it is replaced. */
    record Version(long size, String tag) {}

    /** A multipart upload that is neither complete nor aborted. */
    record Upload(ObjectPath object, String id) {}

    default UploadLimits limits() {
        return UploadLimits.S3;
    }

    /** All pages. */
    List<ObjectStore.Entry> list(ObjectPath folder) throws RequestFailure;

    /** Fills a buffer from an offset, or up to the end of the object. With a tag, any other version fails the condition. */
    Version read(ObjectPath object, @Nullable String tag, long offset, ByteBuffer into) throws RequestFailure;

    void put(ObjectPath object, byte[] bytes) throws RequestFailure;

    /** An object that does not exist is no failure. */
    void delete(ObjectPath object) throws RequestFailure;

    Upload begin(ObjectPath object) throws RequestFailure;

    /** Returns the part's tag. */
    String uploadPart(Upload upload, int number, long length, Supplier<InputStream> bytes) throws RequestFailure;

    /** Makes a whole object a part, within the server. Returns the part's tag. */
    String copyPart(Upload upload, int number, ObjectPath source) throws RequestFailure;

    /** Makes the object from the parts with these tags, and fails the condition if it exists already. */
    void complete(Upload upload, SortedMap<Integer, String> tags) throws RequestFailure;

    void abort(Upload upload) throws RequestFailure;

    /** All pages of those whose keys start so. Some servers know only an empty prefix and a whole key. */
    List<Upload> uploads(String bucket, String prefix) throws RequestFailure;
}
