package dev.cairn.api.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file of a {@link Storage}. All calls are local. */
public interface StorageFile extends Closeable {
    /**
     * Reads some of the buffer's remaining bytes from an offset, and advances the buffer.
     *
     * @return the bytes read, at least one; -1 at the end of the file
     */
    int read(ByteBuffer into, long offset) throws IOException;

    /**
     * Writes some of the buffer's remaining bytes at an offset, and advances the buffer.
     *
     * @return the bytes written, at least one
     */
    int write(ByteBuffer from, long offset) throws IOException;

    /** The length of the file. */
    long size() throws IOException;

    /**
     * A hint that a {@link #sync()} will come, so the device may start on what has been written. It promises nothing and
     * does not wait. If that work fails, this method or {@code sync} must throw later.
     */
    default void startSync() throws IOException {}

    /** Makes what was written through this handle durable. */
    void sync() throws IOException;
}
