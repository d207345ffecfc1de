package dev.cairn.storage.internal.io;

import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An open file whose reads and writes are whole, and whose failures name it. */
public final class OpenFile implements AutoCloseable {
    /** The JDK copies a heap buffer to a direct one of the same size, which it then keeps. */
    private static final int HEAP_STEP = 1 << 20;

    private final Path path;
    private final StorageFile file;
    private boolean written;
    private boolean closed;

    private OpenFile(Path path, StorageFile file) {
        this.path = path;
        this.file = file;
    }

    public static OpenFile create(Storage storage, Path path) {
        return new OpenFile(path, Io.get("create", path, () -> storage.create(path)));
    }

    public static OpenFile toRead(Storage storage, Path path) {
        return new OpenFile(path, Io.get("open", path, () -> storage.openToRead(path)));
    }

    public static @Nullable OpenFile toReadIfPresent(Storage storage, Path path) {
        try {
            return new OpenFile(path, storage.openToRead(path));
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw Io.failure("open", path, e);
        }
    }

    public static OpenFile toWrite(Storage storage, Path path) {
        return new OpenFile(path, Io.get("open", path, () -> storage.openToWrite(path)));
    }

    public Path path() {
        return path;
    }

    /** Fills the buffer, or returns false where the file ends first. */
    public boolean read(ByteBuffer into, long offset) {
        return transfer("read", into, offset, file::read);
    }

    public void write(ByteBuffer from, long offset) {
        written |= from.hasRemaining();
        if (!transfer("write", from, offset, file::write)) {
            throw Io.failure("write", path, new IOException("no byte was taken"));
        }
    }

    private boolean transfer(String verb, ByteBuffer buffer, long offset, Io.Transfer transfer) {
        int step = buffer.isDirect() ? Integer.MAX_VALUE : HEAP_STEP;
        try {
            for (int done = 0; done < buffer.remaining(); ) {
                int count = transfer.at(
                        buffer.slice(buffer.position() + done, Math.min(step, buffer.remaining() - done)),
                        Math.addExact(offset, done));
                if (count < 0) {
                    return false;
                }
                if (count == 0) {
                    throw new IOException("the call made no progress");
                }
                done += count;
            }
            return true;
        } catch (IOException e) {
            throw Io.failure(verb, path, e);
        }
    }

    public long size() {
        return Io.get("read the size of", path, file::size);
    }

    /** Makes durable what was written through this handle, if anything was, unless it is closed already. */
    public void syncAndClose() {
        if (written && !closed) {
            sync();
        }
        close();
    }

    public void startSync() {
        Io.run("sync", path, file::startSync);
    }

    public void sync() {
        Io.run("sync", path, file::sync);
    }

    /** Closes the file once. A network file system may report a failed write only here. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            Io.run("close", path, file::close);
        }
    }

    /** Closes a file whose contents were only read, or are of no more use, so that a failure changes nothing. */
    public boolean abandon() {
        try {
            close();
            return true;
        } catch (RuntimeException | Error e) {
            return false;
        }
    }
}
