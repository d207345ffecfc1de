package dev.cairn.api.io;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A base for the files of a layer: passes every call on to the file below. */
public class ForwardingFile implements StorageFile {
    private final StorageFile below;

    /** Wraps the file below. */
    protected ForwardingFile(StorageFile below) {
        this.below = below;
    }

    @Override
    public int read(ByteBuffer into, long offset) throws IOException {
        return below.read(into, offset);
    }

    @Override
    public int write(ByteBuffer from, long offset) throws IOException {
        return below.write(from, offset);
    }

    @Override
    public long size() throws IOException {
        return below.size();
    }

    @Override
    public void startSync() throws IOException {
        below.startSync();
    }

    @Override
    public void sync() throws IOException {
        below.sync();
    }

    @Override
    public void close() throws IOException {
        below.close();
    }
}
