package dev.cairn.s3.internal;

import dev.cairn.api.ObjectStore;
import dev.cairn.storage.internal.bucket.ObjectClient;
import dev.cairn.storage.internal.bucket.RequestFailure;
import dev.cairn.storage.internal.io.ObjectPath;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CopyPartResult;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Makes Cairn's requests with a client of the AWS SDK. */
public final class SdkClient implements ObjectClient {
    private static final int STEP_BYTES = 64 << 10;
    private static final int RANGE_NOT_SATISFIABLE = 416;
    private static final Pattern RANGE = Pattern.compile("bytes (\\d+)-\\d+/(\\d+)");
    private static final String HDF5 = "application/x-hdf5";

    // A socket's timeout bounds only its reads, so a server that stops taking a part would hold the write for ever.
    private static final long FIRST_SECONDS = 30;
    private static final long SLOWEST_BYTES_PER_SECOND = 64 << 10;

    private final S3Client client;

    public SdkClient(S3Client client) {
        this.client = client;
    }

    @Override
    public List<ObjectStore.Entry> list(ObjectPath folder) throws RequestFailure {
        try {
            return entriesOf(folder);
        } catch (RequestFailure e) {
            // The server took the listing for the read of an object, which must not pass for an empty run.
            throw e.kind() == RequestFailure.Kind.NO_OBJECT
                    ? new RequestFailure(
                            RequestFailure.Kind.REFUSED,
                            "the answer is no listing; check that the endpoint does not name the bucket")
                    : e;
        }
    }

    private List<ObjectStore.Entry> entriesOf(ObjectPath folder) throws RequestFailure {
        return Failures.translating(() -> {
            List<ObjectStore.Entry> entries = new ArrayList<>();
            for (ListObjectsV2Response page : client.listObjectsV2Paginator(request ->
                    request.bucket(folder.bucket()).prefix(folder.prefix()).delimiter("/"))) {
                if (page.isTruncated() == null || (page.isTruncated() && page.nextContinuationToken() == null)) {
                    // Taken as it is, it could hide the newest checkpoints.
                    throw new RequestFailure(
                            RequestFailure.Kind.REFUSED, "the answer is no whole listing; check the endpoint");
                }
                page.contents()
                        .forEach(object -> add(folder, object.key(), object.size(), object.lastModified(), entries));
                page.commonPrefixes().forEach(prefix -> add(folder, prefix.prefix(), 0, Instant.EPOCH, entries));
            }
            return entries;
        });
    }

    private static void add(
            ObjectPath folder, String key, long size, Instant modified, List<ObjectStore.Entry> entries) {
        boolean isFolder = key.endsWith("/");
        int end = key.length() - (isFolder ? 1 : 0);
        // Some tools mark a folder with an object of its own name.
        if (end > folder.prefix().length()) {
            String name = key.substring(folder.prefix().length(), end);
            entries.add(new ObjectStore.Entry(folder.resolve(name).toUri(), name, isFolder, size, modified));
        }
    }

    @Override
    public Version read(ObjectPath object, @Nullable String tag, long offset, ByteBuffer into) throws RequestFailure {
        GetObjectRequest request = GetObjectRequest.builder()
                .bucket(object.bucket())
                .key(object.key())
                .ifMatch(tag)
                .range("bytes=" + offset + "-" + (offset + into.remaining() - 1))
                .build();
        return Failures.translating(() -> {
            try (ResponseInputStream<GetObjectResponse> in = client.getObject(request)) {
                try {
                    return copy(in, offset, into);
                } catch (IOException | RuntimeException e) {
                    // Closing would read the rest.
                    in.abort();
                    throw e;
                }
            } catch (S3Exception e) {
                if (offset == 0 && e.statusCode() == RANGE_NOT_SATISFIABLE) {
                    return new Version(0, "");
                }
                throw e;
            }
        });
    }

    private static Version copy(ResponseInputStream<GetObjectResponse> in, long offset, ByteBuffer into)
            throws IOException {
        GetObjectResponse response = in.response();
        Matcher range = RANGE.matcher(Objects.toString(response.contentRange(), ""));
        boolean isRange = range.matches();
        long size = isRange
                ? Long.parseLong(range.group(2))
                : Objects.requireNonNullElse(response.contentLength(), Long.MAX_VALUE);
        if (isRange ? Long.parseLong(range.group(1)) != offset : offset > 0 || size > into.remaining()) {
            throw new RequestFailure(
                    RequestFailure.Kind.REFUSED, "the server does not answer with the range that was asked for");
        }
        byte[] step = new byte[Math.min(STEP_BYTES, into.remaining())];
        for (long left = Math.min(into.remaining(), size - offset); left > 0; ) {
            int count = in.read(step, 0, (int) Math.min(step.length, left));
            if (count < 0) {
                throw new EOFException("the answer ends early");
            }
            into.put(step, 0, count);
            left -= count;
        }
        return new Version(size, Objects.toString(response.eTag(), "*"));
    }

    @Override
    public void put(ObjectPath object, byte[] bytes) throws RequestFailure {
        Failures.translating(() -> client.putObject(
                request -> request.bucket(object.bucket()).key(object.key()), RequestBody.fromBytes(bytes)));
    }

    @Override
    public void delete(ObjectPath object) throws RequestFailure {
        Failures.translating(() ->
                client.deleteObject(request -> request.bucket(object.bucket()).key(object.key())));
    }

    @Override
    public Upload begin(ObjectPath object) throws RequestFailure {
        return new Upload(
                object,
                whole(Failures.translating(() -> client.createMultipartUpload(request -> request.bucket(object.bucket())
                                .key(object.key())
                                .contentType(HDF5)))
                        .uploadId()));
    }

    @Override
    public String uploadPart(Upload upload, int number, long length, Supplier<InputStream> bytes)
            throws RequestFailure {
        return whole(Failures.translating(() -> client.uploadPart(
                        request -> request.bucket(upload.object().bucket())
                                .key(upload.object().key())
                                .uploadId(upload.id())
                                .partNumber(number)
                                .contentLength(length)
                                .overrideConfiguration(limits -> limits.apiCallAttemptTimeout(
                                        Duration.ofSeconds(FIRST_SECONDS + length / SLOWEST_BYTES_PER_SECOND))),
                        RequestBody.fromContentProvider(bytes::get, length, "application/octet-stream")))
                .eTag());
    }

    @Override
    public String copyPart(Upload upload, int number, ObjectPath source) throws RequestFailure {
        CopyPartResult result = Failures.translating(
                        () -> client.uploadPartCopy(request -> request.sourceBucket(source.bucket())
                                .sourceKey(source.key())
                                .destinationBucket(upload.object().bucket())
                                .destinationKey(upload.object().key())
                                .uploadId(upload.id())
                                .partNumber(number)))
                .copyPartResult();
        return whole(result == null ? null : result.eTag());
    }

    @Override
    public void complete(Upload upload, SortedMap<Integer, String> tags) throws RequestFailure {
        List<CompletedPart> parts = tags.entrySet().stream()
                .map(tag -> CompletedPart.builder()
                        .partNumber(tag.getKey())
                        .eTag(tag.getValue())
                        .build())
                .toList();
        whole(Failures.translating(() -> client.completeMultipartUpload(
                        request -> request.bucket(upload.object().bucket())
                                .key(upload.object().key())
                                .uploadId(upload.id())
                                .ifNoneMatch("*")
                                .multipartUpload(all -> all.parts(parts))))
                .eTag());
    }

    /** A server may send its status before it has done the work, and then break off. */
    private static String whole(@Nullable String field) throws RequestFailure {
        if (field == null) {
            throw new RequestFailure(RequestFailure.Kind.PASSING, "the answer ends early");
        }
        return field;
    }

    @Override
    public void abort(Upload upload) throws RequestFailure {
        Failures.translating(() -> client.abortMultipartUpload(
                request -> request.bucket(upload.object().bucket())
                        .key(upload.object().key())
                        .uploadId(upload.id())));
    }

    @Override
    public List<Upload> uploads(String bucket, String prefix) throws RequestFailure {
        return Failures.translating(() -> client
                .listMultipartUploadsPaginator(
                        request -> request.bucket(bucket).prefix(prefix.isEmpty() ? null : prefix))
                .uploads()
                .stream()
                .map(upload -> new Upload(new ObjectPath(bucket, upload.key()), upload.uploadId()))
                .toList());
    }
}
