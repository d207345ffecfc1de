package dev.cairn.session.simulation;

import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The {@link Disk} as one rank sees it: operations take time, are short, and fail before or after their effect. */
final class FaultyStorage implements Storage {
    /** How much likelier a fault is at an operation that changes what is durable than at one that only looks. */
    private static final int DECISIVE = 6;

    private interface Operation<T> {
        T run() throws IOException;
    }

    private interface Change {
        void run() throws IOException;
    }

    private final Host host;
    private final Job job;
    private final Disk disk;

    FaultyStorage(Host host) {
        this.host = host;
        job = host.job;
        disk = job.disk;
    }

    private <T> T call(String name, Path path, int weight, Operation<T> operation) throws IOException {
        job.faults.strike(host, weight);
        job.faults.pause(host, weight > 1);
        if (host.lost) {
            throw new IOException("This rank is lost");
        }
        host.log(name, path, 0);
        if (!job.faults.fails(host, weight)) {
            return operation.run();
        }
        job.removalFailed |= name.equals("delete");
        if (job.random.nextBoolean()) {
            operation.run();
        }
        job.faults.firedHarmful(host, Fault.FAILED_IO);
        switch (job.random.nextInt(4)) {
            case 0 -> throw new InjectedError(name);
            case 1 -> throw new IllegalStateException("An injected failure of " + name);
            default -> throw new IOException("Input/output error");
        }
    }

    private void change(String name, Path path, Change change) throws IOException {
        call(name, path, DECISIVE, () -> {
            change.run();
            return null;
        });
    }

    private void needRoom() throws IOException {
        if (job.faults.isDiskFull(host)) {
            throw new IOException("No space left on device");
        }
    }

    @Override
    public StorageFile create(Path file) throws IOException {
        return new FaultyFile(file, call("create", file, 2, () -> {
            needRoom();
            return disk.create(file);
        }));
    }

    @Override
    public StorageFile openToRead(Path file) throws IOException {
        return new FaultyFile(file, call("openToRead", file, 1, () -> disk.openToRead(file)));
    }

    @Override
    public StorageFile openToWrite(Path file) throws IOException {
        return new FaultyFile(file, call("openToWrite", file, 1, () -> disk.openToWrite(file)));
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        List<String> names = new ArrayList<>(call("list", directory, 1, () -> disk.list(directory)));
        Collections.rotate(names, job.random.nextInt(names.size() + 1));
        return names;
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        change("createDirectory", directory, () -> {
            needRoom();
            disk.createDirectory(directory);
        });
    }

    @Override
    public void link(Path existing, Path link) throws IOException {
        change("link", link, () -> {
            needRoom();
            disk.link(existing, link);
        });
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        change("rename", to, () -> {
            job.checkMayGo(from);
            disk.rename(from, to);
        });
    }

    @Override
    public void delete(Path file) throws IOException {
        change("delete", file, () -> {
            job.checkMayGo(file);
            disk.delete(file);
        });
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        change("syncDirectory", directory, () -> disk.syncDirectory(directory));
    }

    private final class FaultyFile implements StorageFile {
        private final Path path;
        private final Disk.Handle file;
        private boolean closed;

        FaultyFile(Path path, Disk.Handle file) {
            this.path = path;
            this.file = file;
            host.openFiles++;
        }

        private Disk.Handle open() {
            job.trace.require(!closed, () -> path + " is used after it was closed");
            return file;
        }

        @Override
        public int read(ByteBuffer into, long offset) throws IOException {
            return call("read", path, 1, () -> {
                int count = open().read(someOf(into, file.size() - offset), offset);
                into.position(into.position() + Math.max(0, count));
                return count;
            });
        }

        @Override
        public int write(ByteBuffer from, long offset) throws IOException {
            return call("write", path, 2, () -> {
                needRoom();
                int count = open().write(someOf(from, Long.MAX_VALUE), offset);
                from.position(from.position() + count);
                return count;
            });
        }

        private ByteBuffer someOf(ByteBuffer buffer, long available) {
            long possible = Math.min(buffer.remaining(), available);
            return possible > 1 && job.faults.fires(host, Fault.SHORT_IO, 1)
                    ? buffer.slice(buffer.position(), job.random.nextInt(1, (int) possible))
                    : buffer.slice();
        }

        @Override
        public long size() throws IOException {
            return call("size", path, 1, () -> open().size());
        }

        @Override
        public void startSync() throws IOException {
            flush("startSync", () -> {
                if (job.random.nextInt(4) == 0) {
                    file.sync();
                }
            });
        }

        @Override
        public void sync() throws IOException {
            flush("sync", file::sync);
        }

        private void flush(String name, Change flush) throws IOException {
            try {
                change(name, path, () -> {
                    open();
                    needRoom();
                    flush.run();
                });
            } catch (IOException | RuntimeException | Error e) {
                file.failSync();
                throw e;
            }
        }

        /** Gives up the handle even if it fails. */
        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                host.openFiles--;
                call("close", path, 1, () -> null);
            }
        }
    }
}
