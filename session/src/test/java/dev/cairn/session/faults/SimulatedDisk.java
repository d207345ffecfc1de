package dev.cairn.session.faults;

import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.api.io.StorageLayer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A file system in memory that promises no more than {@link Storage} asks for. Reads and writes are often short, and a
 * power loss treats each name and each sector that was not synced on its own. Put a {@link Trap} on top to fail calls.
 */
final class SimulatedDisk implements Storage, StorageLayer {
    private static final class Directory {
        final Map<String, Object> names = new TreeMap<>();
        final Map<String, Object> durable = new TreeMap<>();
        final List<Consumer<Map<String, Object>>> unsynced = new ArrayList<>();

        void change(Consumer<Map<String, Object>> change) {
            change.accept(names);
            unsynced.add(change);
        }
    }

    private final Directory root;

    SimulatedDisk() {
        this(new Directory());
    }

    private SimulatedDisk(Directory root) {
        this.root = root;
    }

    /** The disk as a restart would find it if the power went now. This disk goes on unchanged. */
    synchronized SimulatedDisk after(Outage outage) {
        return new SimulatedDisk(image(root, outage, new Random(outage.seed()), new IdentityHashMap<>()));
    }

    private static Directory image(Directory directory, Outage outage, Random random, Map<Object, Object> files) {
        Directory image = new Directory();
        image.names.putAll(directory.durable);
        directory.unsynced.stream()
                .filter(change -> random.nextDouble() < outage.namesSpared())
                .forEach(change -> change.accept(image.names));
        image.names.replaceAll((name, node) -> node instanceof SimulatedFile file
                ? files.computeIfAbsent(file, key -> file.image(outage.bytesSpared(), random))
                : image((Directory) node, outage, random, files));
        image.durable.putAll(image.names);
        return image;
    }

    /** The sorted names in a directory; none if it does not exist. */
    synchronized List<String> files(Path directory) {
        try {
            return list(directory);
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    @Override
    public Storage wrap(Storage below, int rank) {
        return this;
    }

    @Override
    public synchronized StorageFile create(Path file) throws IOException {
        SimulatedFile created = new SimulatedFile();
        add(file, created);
        return new Handle(created, true);
    }

    @Override
    public synchronized StorageFile openToRead(Path file) throws IOException {
        return new Handle((SimulatedFile) find(file), false);
    }

    @Override
    public synchronized StorageFile openToWrite(Path file) throws IOException {
        return new Handle((SimulatedFile) find(file), true);
    }

    @Override
    public synchronized List<String> list(Path directory) throws NoSuchFileException {
        return List.copyOf(((Directory) find(directory)).names.keySet());
    }

    @Override
    public synchronized void createDirectory(Path directory) throws IOException {
        add(directory, new Directory());
    }

    @Override
    public synchronized void link(Path existing, Path link) throws IOException {
        add(link, find(existing));
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        Object node = find(from);
        parentOfNew(to).change(names -> {
            names.remove(nameOf(from));
            names.put(nameOf(to), node);
        });
    }

    @Override
    public synchronized void delete(Path file) {
        if (files(file.getParent()).contains(nameOf(file))) {
            ((Directory) lookUp(file.getParent())).change(names -> names.remove(nameOf(file)));
        }
    }

    @Override
    public synchronized void syncDirectory(Path path) throws IOException {
        Directory directory = (Directory) find(path);
        directory.unsynced.forEach(change -> change.accept(directory.durable));
        directory.unsynced.clear();
    }

    private void add(Path path, Object node) throws IOException {
        parentOfNew(path).change(names -> names.put(nameOf(path), node));
    }

    private Directory parentOfNew(Path path) throws IOException {
        if (lookUp(path) != null) {
            throw new FileAlreadyExistsException(path.toString());
        }
        return (Directory) find(path.getParent());
    }

    private Object find(Path path) throws NoSuchFileException {
        Object node = lookUp(path);
        if (node == null) {
            throw new NoSuchFileException(path.toString());
        }
        return node;
    }

    private Object lookUp(Path path) {
        Object node = root;
        for (Path name : path) {
            node = node instanceof Directory directory ? directory.names.get(name.toString()) : null;
        }
        return node;
    }

    private static String nameOf(Path path) {
        return path.getFileName().toString();
    }

    private final class Handle implements StorageFile {
        private final SimulatedFile file;
        private final boolean writable;
        private final Random lengths = new Random(7);
        private boolean closed;

        Handle(SimulatedFile file, boolean writable) {
            this.file = file;
            this.writable = writable;
        }

        private int someOf(long bytes) {
            return (int) (lengths.nextInt(3) == 0 ? 1 + lengths.nextLong(bytes) : bytes);
        }

        private SimulatedFile open() throws IOException {
            if (closed) {
                throw new ClosedChannelException();
            }
            return file;
        }

        @Override
        public int read(ByteBuffer into, long offset) throws IOException {
            synchronized (SimulatedDisk.this) {
                if (offset >= open().size()) {
                    return -1;
                }
                int count = someOf(Math.min(into.remaining(), file.size() - offset));
                into.put(file.read((int) offset, count));
                return count;
            }
        }

        @Override
        public int write(ByteBuffer from, long offset) throws IOException {
            if (!writable) {
                throw new AssertionError("A write to a file that was opened to read");
            }
            synchronized (SimulatedDisk.this) {
                byte[] bytes = new byte[someOf(from.remaining())];
                from.get(bytes);
                open().write(this, Math.toIntExact(offset), bytes);
                return bytes.length;
            }
        }

        @Override
        public long size() throws IOException {
            synchronized (SimulatedDisk.this) {
                return open().size();
            }
        }

        @Override
        public void sync() throws IOException {
            synchronized (SimulatedDisk.this) {
                open().sync(this);
            }
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
