package dev.cairn.session.faults;

import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.session.faults.Operation.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** A layer that hands every operation to a handler, which may watch it, delay it, fail it or swallow it. */
record Trap(Handler handler) implements StorageLayer {
    interface Effect {
        void run() throws IOException;
    }

    interface Handler {
        void around(Operation operation, Effect effect) throws IOException;
    }

    private interface Call<T> {
        T call() throws IOException;
    }

    /** Does something, such as throwing, before each operation that matches. */
    static Trap before(Predicate<Operation> which, Effect action) {
        return new Trap((operation, effect) -> {
            if (which.test(operation)) {
                action.run();
            }
            effect.run();
        });
    }

    /** Does something after each operation that matches has had its effect. */
    static Trap after(Predicate<Operation> which, Effect action) {
        return new Trap((operation, effect) -> {
            effect.run();
            if (which.test(operation)) {
                action.run();
            }
        });
    }

    static Effect failing(String reason) {
        return () -> {
            throw new IOException(reason);
        };
    }

    static Trap noHardLinks() {
        return before(operation -> operation.kind() == Kind.LINK, failing("Operation not permitted"));
    }

    /** Matches only the first operation that would match. */
    static Predicate<Operation> first(Predicate<Operation> which) {
        AtomicBoolean seen = new AtomicBoolean();
        return operation -> which.test(operation) && !seen.getAndSet(true);
    }

    static Trap recordingTo(Collection<Operation> log) {
        return after(log::add, () -> {});
    }

    @Override
    public Storage wrap(Storage below, int rank) {
        return new TrappedStorage(below, rank);
    }

    private <T> T pass(Operation operation, Call<T> call) throws IOException {
        AtomicReference<T> result = new AtomicReference<>();
        handler.around(operation, () -> result.set(call.call()));
        return result.get();
    }

    private final class TrappedStorage implements Storage {
        private final Storage below;
        private final int rank;

        TrappedStorage(Storage below, int rank) {
            this.below = below;
            this.rank = rank;
        }

        private Operation of(Kind kind, Path path) {
            return new Operation(rank, kind, path, 0, 0);
        }

        @Override
        public StorageFile create(Path file) throws IOException {
            return new TrappedFile(file, pass(of(Kind.CREATE, file), () -> below.create(file)));
        }

        @Override
        public StorageFile openToRead(Path file) throws IOException {
            return new TrappedFile(file, pass(of(Kind.OPEN_TO_READ, file), () -> below.openToRead(file)));
        }

        @Override
        public StorageFile openToWrite(Path file) throws IOException {
            return new TrappedFile(file, pass(of(Kind.OPEN_TO_WRITE, file), () -> below.openToWrite(file)));
        }

        @Override
        public List<String> list(Path directory) throws IOException {
            return pass(of(Kind.LIST, directory), () -> below.list(directory));
        }

        @Override
        public void createDirectory(Path directory) throws IOException {
            handler.around(of(Kind.CREATE_DIRECTORY, directory), () -> below.createDirectory(directory));
        }

        @Override
        public void link(Path existing, Path link) throws IOException {
            handler.around(of(Kind.LINK, link), () -> below.link(existing, link));
        }

        @Override
        public void rename(Path from, Path to) throws IOException {
            handler.around(of(Kind.RENAME, to), () -> below.rename(from, to));
        }

        @Override
        public void delete(Path file) throws IOException {
            handler.around(of(Kind.DELETE, file), () -> below.delete(file));
        }

        @Override
        public void syncDirectory(Path directory) throws IOException {
            handler.around(of(Kind.SYNC_DIRECTORY, directory), () -> below.syncDirectory(directory));
        }

        private final class TrappedFile implements StorageFile {
            private final Path path;
            private final StorageFile file;

            TrappedFile(Path path, StorageFile file) {
                this.path = path;
                this.file = file;
            }

            @Override
            public int read(ByteBuffer into, long offset) throws IOException {
                return pass(
                        new Operation(rank, Kind.READ, path, offset, into.remaining()), () -> file.read(into, offset));
            }

            @Override
            public int write(ByteBuffer from, long offset) throws IOException {
                return pass(
                        new Operation(rank, Kind.WRITE, path, offset, from.remaining()),
                        () -> file.write(from, offset));
            }

            @Override
            public long size() throws IOException {
                return pass(of(Kind.SIZE, path), file::size);
            }

            @Override
            public void sync() throws IOException {
                handler.around(of(Kind.SYNC, path), file::sync);
            }

            @Override
            public void close() throws IOException {
                handler.around(of(Kind.CLOSE, path), file::close);
            }
        }
    }
}
