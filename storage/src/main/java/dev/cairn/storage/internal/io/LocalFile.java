package dev.cairn.storage.internal.io;

import dev.cairn.api.io.StorageFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** An open file of the file system. */
final class LocalFile implements StorageFile {
    private final FileChannel channel;
    private @Nullable FutureTask<Boolean> earlySync;

    LocalFile(FileChannel channel) {
        this.channel = channel;
    }

    @Override
    public int read(ByteBuffer into, long offset) throws IOException {
        return channel.read(into, offset);
    }

    @Override
    public int write(ByteBuffer from, long offset) throws IOException {
        return channel.write(from, offset);
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void startSync() throws IOException {
        startSync(() -> {
            channel.force(false);
            return true;
        });
    }

    /** Java cannot ask for write-back alone, so another thread syncs, one at a time. */
    void startSync(Callable<Boolean> force) throws IOException {
        if (earlySync == null || earlySync.isDone()) {
            awaitEarlySync();
            earlySync = new FutureTask<>(force);
            Thread thread = new Thread(earlySync, "cairn-sync");
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Override
    public void sync() throws IOException {
        awaitEarlySync();
        channel.force(true);
    }

    /** The system reports a lost write to one sync only, so the failure of an early one must be the file's for good. */
    private void awaitEarlySync() throws IOException {
        try {
            if (earlySync != null) {
                earlySync.get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
