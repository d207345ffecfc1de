package dev.cairn.storage.internal.bucket;

import dev.cairn.api.io.StorageFile;
import dev.cairn.storage.internal.io.ObjectPath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.Map;

/** One version of an object, open for reading. Metadata comes in many short reads into the heap, so those share a few cached blocks. Thread-safe. */
final class ObjectFile implements StorageFile {
    private static final int START_BYTES = 4 << 10;
    private static final int BLOCK_BYTES = 256 << 10;
    private static final int MAX_BLOCKS = 16;

    private final Requests requests;
    private final ObjectPath object;
    private final ObjectClient.Version version;
    private final ByteBuffer start = ByteBuffer.allocate(START_BYTES);

    /** By their offsets, with the last used at the end. */
    private final Map<Long, ByteBuffer> blocks = new LinkedHashMap<>(16, 0.75f, true);

    ObjectFile(Requests requests, ObjectPath object) throws IOException {
        this.requests = requests;
        this.object = object;
        version = requests.make(object, client -> client.read(object, null, 0, start.clear()));
        start.flip();
    }

    @Override
    public int read(ByteBuffer into, long offset) throws IOException {
        if (offset >= version.size()) {
            return -1;
        }
        int count = (int) Math.min(into.remaining(), version.size() - offset);
        if (offset + count <= start.limit()) {
            into.put(start.slice((int) offset, count));
        } else if (into.isDirect() || count >= BLOCK_BYTES) {
            fetch(into.slice(into.position(), count), offset);
            into.position(into.position() + count);
        } else {
            // Blocks are counted from the end, so that one has all the tail of a checkpoint.
            long blockEnd = version.size() - (version.size() - 1 - offset) / BLOCK_BYTES * BLOCK_BYTES;
            long blockStart = Math.max(0, blockEnd - BLOCK_BYTES);
            count = (int) Math.min(count, blockEnd - offset);
            into.put(block(blockStart, (int) (blockEnd - blockStart)).slice((int) (offset - blockStart), count));
        }
        return count;
    }

    private ByteBuffer block(long offset, int length) throws IOException {
        ByteBuffer block;
        synchronized (blocks) {
            block = blocks.get(offset);
        }
        if (block == null) {
            block = ByteBuffer.allocate(length);
            fetch(block, offset);
            synchronized (blocks) {
                blocks.put(offset, block);
                if (blocks.size() > MAX_BLOCKS) {
                    blocks.remove(blocks.keySet().iterator().next());
                }
            }
        }
        return block;
    }

    private void fetch(ByteBuffer into, long offset) throws IOException {
        try {
            requests.make(object, client -> client.read(object, version.tag(), offset, into.duplicate()));
        } catch (NoSuchFileException e) {
            throw new NoSuchFileException(object.toString(), null, "it was deleted while it was being read");
        } catch (RequestFailure e) {
            throw e.kind() == RequestFailure.Kind.CONDITION
                    ? new IOException("it was replaced while it was being read", e)
                    : e;
        }
    }

    @Override
    public long size() {
        return version.size();
    }

    @Override
    public int write(ByteBuffer from, long offset) throws IOException {
        throw new IOException("An object cannot be changed");
    }

    @Override
    public void sync() {}

    @Override
    public void close() {}
}
