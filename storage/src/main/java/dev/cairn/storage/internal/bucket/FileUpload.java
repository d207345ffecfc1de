package dev.cairn.storage.internal.bucket;

import dev.cairn.api.internal.geometry.Strided;
import dev.cairn.storage.internal.format.Header;
import dev.cairn.storage.internal.io.Io;
import dev.cairn.storage.internal.io.ObjectPath;
import dev.cairn.storage.internal.io.OpenFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.SortedMap;
import java.util.TreeMap;

/** Uploads a local file as an object, which appears whole or not at all, and replaces nothing. */
public final class FileUpload {
    private FileUpload() {}

    /** The file is a checkpoint. */
    public static void run(Requests requests, OpenFile file, ObjectPath object) {
        UploadLimits limits =
                Io.get("reach", object, () -> requests.buckets.client().limits());
        long size = file.size();
        long partBytes = Math.max(limits.partBytesFor(size), Strided.ceilDiv(size, limits.maxParts()));
        ByteBuffer header = ByteBuffer.allocate(Header.END);
        file.read(header, 0);
        ObjectClient.Upload upload = requests.get("begin to upload", object, client -> client.begin(object));
        try {
            SortedMap<Integer, String> tags = new TreeMap<>();
            for (long at = 0; at < size; at += partBytes) {
                long start = at;
                long length = Math.min(partBytes, size - at);
                int number = tags.size() + 1;
                tags.put(
                        number,
                        requests.get(
                                "upload",
                                object,
                                client -> client.uploadPart(
                                        upload, number, length, () -> range(file, start, start + length))));
            }
            new Completion(requests, upload, tags, Header.idIn(header)).run();
        } catch (RuntimeException | Error e) {
            new AbandonedUploads(requests, object, warning -> {}).abort(upload);
            throw e;
        }
    }

    private static InputStream range(OpenFile file, long start, long end) {
        return new InputStream() {
            private long at = start;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                int count = (int) Math.min(length, end - at);
                if (at == end || !file.read(ByteBuffer.wrap(into, offset, count), at)) {
                    return -1;
                }
                at += count;
                return count;
            }
        };
    }
}
