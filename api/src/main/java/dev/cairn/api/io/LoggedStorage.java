package dev.cairn.api.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The storage of a {@link LoggingLayer}. */
record LoggedStorage(Storage below, int rank, Consumer<IoEvent> log) implements Storage {
    private interface Call<T> {
        T call() throws IOException;
    }

    private interface Action {
        void run() throws IOException;
    }

    /** A call that returns an {@code Integer} is a read or a write, and that is its count of bytes. */
    private <T> T get(String operation, Path path, long offset, Call<T> call) throws IOException {
        long start = System.nanoTime();
        T result = null;
        try {
            result = call.call();
            return result;
        } finally {
            long length = result instanceof Integer count ? Math.max(0, count) : 0;
            log.accept(new IoEvent(
                    rank, operation, path, offset, length, start, System.nanoTime() - start, result == null));
        }
    }

    private void run(String operation, Path path, Action action) throws IOException {
        get(operation, path, 0, () -> {
            action.run();
            return true;
        });
    }

    @Override
    public StorageFile create(Path file) throws IOException {
        return new LoggedFile(this, file, get("create", file, 0, () -> below.create(file)));
    }

    @Override
    public StorageFile openToRead(Path file) throws IOException {
        return new LoggedFile(this, file, get("openToRead", file, 0, () -> below.openToRead(file)));
    }

    @Override
    public StorageFile openToWrite(Path file) throws IOException {
        return new LoggedFile(this, file, get("openToWrite", file, 0, () -> below.openToWrite(file)));
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return get("list", directory, 0, () -> below.list(directory));
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        run("createDirectory", directory, () -> below.createDirectory(directory));
    }

    @Override
    public void link(Path existing, Path link) throws IOException {
        run("link", link, () -> below.link(existing, link));
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        run("rename", to, () -> below.rename(from, to));
    }

    @Override
    public void delete(Path file) throws IOException {
        run("delete", file, () -> below.delete(file));
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        run("syncDirectory", directory, () -> below.syncDirectory(directory));
    }

    private record LoggedFile(LoggedStorage storage, Path path, StorageFile below) implements StorageFile {
        @Override
        public int read(ByteBuffer into, long offset) throws IOException {
            return storage.get("read", path, offset, () -> below.read(into, offset));
        }

        @Override
        public int write(ByteBuffer from, long offset) throws IOException {
            return storage.get("write", path, offset, () -> below.write(from, offset));
        }

        @Override
        public long size() throws IOException {
            return storage.get("size", path, 0, below::size);
        }

        @Override
        public void startSync() throws IOException {
            storage.run("startSync", path, below::startSync);
        }

        @Override
        public void sync() throws IOException {
            storage.run("sync", path, below::sync);
        }

        @Override
        public void close() throws IOException {
            storage.run("close", path, below::close);
        }
    }
}
