package dev.cairn.session.simulation;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.cairn.api.ObjectStore;
import dev.cairn.storage.internal.bucket.ObjectClient;
import dev.cairn.storage.internal.bucket.RequestFailure;
import dev.cairn.storage.internal.bucket.UploadLimits;
import dev.cairn.storage.internal.io.ObjectPath;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A model of S3 with tiny limits, whose objects are files on the {@link Disk}, so that one {@link Model} judges both. An
 * object is durable as it appears. It has no faults.
 */
final class Bucket implements ObjectClient {
    static final String NAME = "cairn-simulation";

    private final Disk disk;
    private final UploadLimits limits;
    private final Map<Upload, Map<Integer, byte[]>> uploads = new LinkedHashMap<>();
    private int begun;

    Bucket(Disk disk, SplittableRandom random) {
        this.disk = disk;
        limits = new UploadLimits(256 << 2 * random.nextInt(5), random.nextInt(3) == 0 ? 120 : 10_000, 120);
    }

    static Path fileOf(ObjectPath object) {
        return Path.of("/", NAME, object.key());
    }

    /** Those that are open below a directory, as if they were files there. */
    List<Path> uploadsIn(Path directory) {
        return uploads.keySet().stream()
                .filter(upload -> fileOf(upload.object()).startsWith(directory))
                .map(upload -> directory.resolve(".upload-" + upload.id()))
                .toList();
    }

    @Override
    public UploadLimits limits() {
        return limits;
    }

    @Override
    public List<ObjectStore.Entry> list(ObjectPath folder) {
        return disk.files(fileOf(folder)).stream()
                .map(file -> file.getFileName().toString())
                .map(name -> new ObjectStore.Entry(folder.resolve(name).toUri(), name, false, 0, Instant.EPOCH))
                .toList();
    }

    @Override
    public Version read(ObjectPath object, String tag, long offset, ByteBuffer into) throws RequestFailure {
        try {
            Disk.Handle file = disk.openToRead(fileOf(object));
            file.read(into, offset);
            return new Version(file.size(), "");
        } catch (IOException e) {
            throw new RequestFailure(RequestFailure.Kind.NO_OBJECT, "NoSuchKey");
        }
    }

    @Override
    public void put(ObjectPath object, byte[] bytes) {
        disk.replaceDurably(fileOf(object), bytes);
    }

    @Override
    public void delete(ObjectPath object) {
        disk.replaceDurably(fileOf(object), null);
    }

    @Override
    public Upload begin(ObjectPath object) {
        Upload upload = new Upload(object, "" + ++begun);
        uploads.put(upload, new TreeMap<>());
        return upload;
    }

    private Map<Integer, byte[]> partsOf(Upload upload) throws RequestFailure {
        if (!uploads.containsKey(upload)) {
            throw new RequestFailure(RequestFailure.Kind.NO_UPLOAD, "NoSuchUpload");
        }
        return uploads.get(upload);
    }

    @Override
    public String uploadPart(Upload upload, int number, long length, Supplier<InputStream> bytes)
            throws RequestFailure {
        byte[] part = assertDoesNotThrow(() -> bytes.get().readAllBytes());
        if (part.length != length || number < 1 || number > limits.maxParts()) {
            throw new RequestFailure(RequestFailure.Kind.REFUSED, "InvalidArgument");
        }
        partsOf(upload).put(number, part);
        return "" + Arrays.hashCode(part);
    }

    @Override
    public String copyPart(Upload upload, int number, ObjectPath source) throws RequestFailure {
        byte[] bytes =
                new byte[(int) read(source, null, 0, ByteBuffer.allocate(1)).size()];
        read(source, null, 0, ByteBuffer.wrap(bytes));
        return uploadPart(upload, number, bytes.length, () -> new ByteArrayInputStream(bytes));
    }

    @Override
    public void complete(Upload upload, SortedMap<Integer, String> tags) throws RequestFailure {
        Map<Integer, byte[]> parts = partsOf(upload);
        if (disk.files(fileOf(upload.object()).getParent()).contains(fileOf(upload.object()))) {
            throw new RequestFailure(RequestFailure.Kind.CONDITION, "PreconditionFailed");
        }
        ByteArrayOutputStream object = new ByteArrayOutputStream();
        for (int number : tags.keySet()) {
            byte[] part = parts.get(number);
            if (!tags.get(number).equals("" + Arrays.hashCode(part))
                    || (number < tags.lastKey() && part.length < limits.minPartBytes())) {
                throw new RequestFailure(RequestFailure.Kind.REFUSED, "InvalidPart or EntityTooSmall");
            }
            object.writeBytes(part);
        }
        uploads.remove(upload);
        put(upload.object(), object.toByteArray());
    }

    @Override
    public void abort(Upload upload) throws RequestFailure {
        partsOf(upload);
        uploads.remove(upload);
    }

    /** As MinIO does, it knows no prefix but the empty one and a whole key. */
    @Override
    public List<Upload> uploads(String bucket, String prefix) {
        return uploads.keySet().stream()
                .filter(upload -> prefix.isEmpty() || upload.object().key().equals(prefix))
                .toList();
    }
}
