package dev.cairn.spring;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.cairn.api.ObjectStore;
import dev.cairn.storage.internal.bucket.ObjectClient;
import dev.cairn.storage.internal.bucket.RequestFailure;
import dev.cairn.storage.internal.io.ObjectPath;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** One bucket in memory, for objects of one part. */
final class MemoryBucket implements ObjectClient {
    private final Map<String, byte[]> objects = new ConcurrentHashMap<>();
    private final Map<Upload, byte[]> parts = new ConcurrentHashMap<>();

    @Override
    public List<ObjectStore.Entry> list(ObjectPath folder) throws RequestFailure {
        if (!folder.bucket().equals("bucket")) {
            throw new RequestFailure(RequestFailure.Kind.REFUSED, "NoSuchBucket");
        }
        return objects.keySet().stream()
                .filter(key -> key.startsWith(folder.prefix()))
                .map(key -> key.substring(folder.prefix().length()).split("/", 2))
                .map(names -> new ObjectStore.Entry(
                        folder.resolve(names[0]).toUri(), names[0], names.length > 1, 0, Instant.EPOCH))
                .distinct()
                .toList();
    }

    @Override
    public Version read(ObjectPath object, String tag, long offset, ByteBuffer into) throws RequestFailure {
        byte[] bytes = objects.get(object.key());
        if (bytes == null) {
            throw new RequestFailure(RequestFailure.Kind.NO_OBJECT, "NoSuchKey");
        }
        into.put(bytes, (int) offset, (int) Math.min(into.remaining(), bytes.length - offset));
        return new Version(bytes.length, "");
    }

    @Override
    public void put(ObjectPath object, byte[] bytes) {
        objects.put(object.key(), bytes);
    }

    @Override
    public void delete(ObjectPath object) {
        objects.remove(object.key());
    }

    @Override
    public Upload begin(ObjectPath object) {
        return new Upload(object, "");
    }

    @Override
    public String uploadPart(Upload upload, int number, long length, Supplier<InputStream> bytes) {
        parts.put(upload, assertDoesNotThrow(() -> bytes.get().readAllBytes()));
        return "";
    }

    @Override
    public String copyPart(Upload upload, int number, ObjectPath source) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void complete(Upload upload, SortedMap<Integer, String> tags) throws RequestFailure {
        if (objects.putIfAbsent(upload.object().key(), parts.remove(upload)) != null) {
            throw new RequestFailure(RequestFailure.Kind.CONDITION, "PreconditionFailed");
        }
    }

    @Override
    public void abort(Upload upload) {
        parts.remove(upload);
    }

    @Override
    public List<Upload> uploads(String bucket, String prefix) {
        return List.of();
    }
}
