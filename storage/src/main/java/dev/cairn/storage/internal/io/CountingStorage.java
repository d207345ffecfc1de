package dev.cairn.storage.internal.io;

import dev.cairn.api.io.ForwardingFile;
import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** A layer that counts calls and bytes, for one rank's reports. */
public final class CountingStorage extends ForwardingStorage {
    private long calls;
    private long bytesRead;
    private long bytesWritten;

    public CountingStorage(Storage below) {
        super(below);
    }

    public long calls() {
        return calls;
    }

    public long bytesRead() {
        return bytesRead;
    }

    public long bytesWritten() {
        return bytesWritten;
    }

    @Override
    protected StorageFile wrap(Path path, StorageFile file) {
        calls++;
        return new ForwardingFile(file) {
            @Override
            public int read(ByteBuffer into, long offset) throws IOException {
                calls++;
                int count = super.read(into, offset);
                bytesRead += Math.max(0, count);
                return count;
            }

            @Override
            public int write(ByteBuffer from, long offset) throws IOException {
                calls++;
                int count = super.write(from, offset);
                bytesWritten += count;
                return count;
            }

            @Override
            public long size() throws IOException {
                calls++;
                return super.size();
            }

            @Override
            public void sync() throws IOException {
                calls++;
                super.sync();
            }

            @Override
            public void close() throws IOException {
                calls++;
                super.close();
            }
        };
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        calls++;
        return super.list(directory);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        calls++;
        super.createDirectory(directory);
    }

    @Override
    public void link(Path existing, Path link) throws IOException {
        calls++;
        super.link(existing, link);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        calls++;
        super.rename(from, to);
    }

    @Override
    public void delete(Path file) throws IOException {
        calls++;
        super.delete(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        calls++;
        super.syncDirectory(directory);
    }
}
