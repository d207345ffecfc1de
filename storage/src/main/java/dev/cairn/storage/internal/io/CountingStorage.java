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
    private final Runnable onCall;
    private long calls;
    private long bytesRead;
    private long bytesWritten;

    public CountingStorage(Storage below) {
        this(below, () -> {});
    }

    /** {@code onCall} runs with each call, as a sign of progress. It does not throw. */
    public CountingStorage(Storage below, Runnable onCall) {
        super(below);
        this.onCall = onCall;
    }

    private void noteCall() {
        calls++;
        onCall.run();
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
        noteCall();
        return new ForwardingFile(file) {
            @Override
            public int read(ByteBuffer into, long offset) throws IOException {
                noteCall();
                int count = super.read(into, offset);
                bytesRead += Math.max(0, count);
                return count;
            }

            @Override
            public int write(ByteBuffer from, long offset) throws IOException {
                noteCall();
                int count = super.write(from, offset);
                bytesWritten += count;
                return count;
            }

            @Override
            public long size() throws IOException {
                noteCall();
                return super.size();
            }

            @Override
            public void sync() throws IOException {
                noteCall();
                super.sync();
            }

            @Override
            public void close() throws IOException {
                noteCall();
                super.close();
            }
        };
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        noteCall();
        return super.list(directory);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        noteCall();
        super.createDirectory(directory);
    }

    @Override
    public void link(Path existing, Path link) throws IOException {
        noteCall();
        super.link(existing, link);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        noteCall();
        super.rename(from, to);
    }

    @Override
    public void delete(Path file) throws IOException {
        noteCall();
        super.delete(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        noteCall();
        super.syncDirectory(directory);
    }
}
