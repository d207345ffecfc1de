package dev.cairn.storage.internal.io;

import dev.cairn.api.internal.Interrupts;
import dev.cairn.api.io.StorageFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An open file of the file system, which an interrupt neither closes nor disturbs.
 *
 * <p>An interrupt closes a {@code FileChannel}, and opening the file again would not do: it may have been deleted, and
 * a new descriptor does not hear of a lost write. An {@code AsynchronousFileChannel} ignores interrupts, and with an
 * executor that runs on the calling thread it makes the same system calls.
 */
final class LocalFile implements StorageFile {
    /** Runs each task at once. It never starts a thread, so there is nothing to shut down. */
    private static final ExecutorService CALLING_THREAD =
            new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>()) {
                @Override
                public void execute(Runnable task) {
                    task.run();
                }
            };

    private interface Force {
        void force(boolean metadata) throws IOException;
    }

    /** What the two kinds of channel have in common, though in no interface. */
    private record Calls(Io.Transfer read, Io.Transfer write, Io.Call<Long> size, Force sync, Closeable channel) {}

    private final Calls calls;
    private @Nullable FutureTask<Boolean> earlySync;

    private LocalFile(Calls calls) {
        this.calls = calls;
    }

    static LocalFile open(Path path, OpenOption... options) throws IOException {
        // Other providers, such as that of zip files, may have only the plain channel.
        if (!path.getFileSystem().equals(FileSystems.getDefault())) {
            FileChannel plain = FileChannel.open(path, options);
            return new LocalFile(new Calls(plain::read, plain::write, plain::size, plain::force, plain));
        }
        AsynchronousFileChannel channel = AsynchronousFileChannel.open(path, Set.of(options), CALLING_THREAD);
        return new LocalFile(new Calls(
                (into, offset) -> await(channel.read(into, offset)),
                (from, offset) -> await(channel.write(from, offset)),
                channel::size,
                channel::force,
                channel));
    }

    @Override
    public int read(ByteBuffer into, long offset) throws IOException {
        return calls.read().at(into, offset);
    }

    @Override
    public int write(ByteBuffer from, long offset) throws IOException {
        return calls.write().at(from, offset);
    }

    @Override
    public long size() throws IOException {
        return calls.size().call();
    }

    @Override
    public void startSync() throws IOException {
        startSync(() -> {
            calls.sync().force(false);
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
        calls.sync().force(true);
    }

    /** The system reports a lost write to one sync only, so the failure of an early one must be the file's for good. */
    private void awaitEarlySync() throws IOException {
        if (earlySync != null) {
            await(earlySync);
        }
    }

    private static <T> T await(Future<T> result) throws IOException {
        try {
            return Interrupts.outlast(result::get);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        calls.channel().close();
    }
}
