package dev.cairn.session.simulation;

import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A file system in memory that keeps through a power loss no more than {@link Storage} promises. It has no faults. */
final class Disk implements Storage {
    private static final class Directory {
        final Map<String, Object> names = new TreeMap<>();
        final Map<String, Object> durable = new TreeMap<>();
        final List<Consumer<Map<String, Object>>> unsynced = new ArrayList<>();

        void change(Consumer<Map<String, Object>> change) {
            change.accept(names);
            unsynced.add(change);
        }

        void losePower(SplittableRandom random, double namesSpared, double bytesSpared) {
            unsynced.stream()
                    .filter(change -> random.nextDouble() < namesSpared)
                    .forEach(change -> change.accept(durable));
            unsynced.clear();
            names.clear();
            names.putAll(durable);
            for (Object node : names.values()) {
                if (node instanceof DiskFile file) {
                    file.losePower(random, bytesSpared);
                } else {
                    ((Directory) node).losePower(random, namesSpared, bytesSpared);
                }
            }
        }
    }

    /** An open file. */
    final class Handle implements StorageFile {
        private final DiskFile file;
        private final boolean writable;

        private Handle(DiskFile file, boolean writable) {
            this.file = file;
            this.writable = writable;
        }

        @Override
        public int read(ByteBuffer into, long offset) {
            return file.read(into, offset, syncedOnly);
        }

        @Override
        public int write(ByteBuffer from, long offset) throws IOException {
            if (!writable) {
                throw new IOException("Bad file descriptor");
            }
            return file.write(this, from, Math.toIntExact(offset));
        }

        @Override
        public long size() {
            return file.size(syncedOnly);
        }

        @Override
        public void sync() {
            file.sync(this);
        }

        void failSync() {
            file.failSync(this);
        }

        @Override
        public void close() {}
    }

    private final Directory root;
    private final boolean hardLinks;
    private final boolean syncedOnly;

    Disk(boolean hardLinks) {
        this(new Directory(), hardLinks, false);
    }

    private Disk(Directory root, boolean hardLinks, boolean syncedOnly) {
        this.root = root;
        this.hardLinks = hardLinks;
        this.syncedOnly = syncedOnly;
    }

    /** A view, for reading, of what would be left if the power went now and spared nothing. */
    Disk synced() {
        return new Disk(root, hardLinks, true);
    }

    void losePower(SplittableRandom random) {
        root.losePower(random, random.nextInt(3) / 2.0, random.nextInt(3) / 2.0);
    }

    boolean damage(Path file, SplittableRandom random) {
        return ((DiskFile) lookUp(file)).damage(random);
    }

    /** Replaces or, with null, deletes a file, and makes that and the directories above it durable at once. */
    void replaceDurably(Path file, byte[] bytes) {
        try {
            Path directory = file.getRoot();
            for (Path name : file.getParent()) {
                if (lookUp(directory.resolve(name)) == null) {
                    createDirectory(directory.resolve(name));
                }
                syncDirectory(directory);
                directory = directory.resolve(name);
            }
            delete(file);
            if (bytes != null) {
                Handle created = create(file);
                created.write(ByteBuffer.wrap(bytes), 0);
                created.sync();
            }
            syncDirectory(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isSameFile(Path one, Path other) {
        return lookUp(one) == lookUp(other);
    }

    /** The files in a directory; none if it does not exist. */
    List<Path> files(Path path) {
        return lookUp(path) instanceof Directory directory
                ? namesIn(directory).keySet().stream().map(path::resolve).toList()
                : List.of();
    }

    @Override
    public Handle create(Path file) throws IOException {
        DiskFile created = new DiskFile();
        add(file, created);
        return new Handle(created, true);
    }

    @Override
    public Handle openToRead(Path file) throws IOException {
        return new Handle((DiskFile) find(file), false);
    }

    @Override
    public Handle openToWrite(Path file) throws IOException {
        return new Handle((DiskFile) find(file), true);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return List.copyOf(namesIn((Directory) find(directory)).keySet());
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        add(directory, new Directory());
    }

    @Override
    public void link(Path existing, Path link) throws IOException {
        find(existing);
        if (!hardLinks) {
            throw new IOException("Operation not supported");
        }
        add(link, find(existing));
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Object node = find(from);
        parentOfNew(to).change(names -> {
            names.remove(nameOf(from));
            names.put(nameOf(to), node);
        });
    }

    @Override
    public void delete(Path file) throws IOException {
        if (!files(file).isEmpty()) {
            throw new DirectoryNotEmptyException(file.toString());
        }
        if (lookUp(file) != null) {
            ((Directory) lookUp(file.getParent())).change(names -> names.remove(nameOf(file)));
        }
    }

    @Override
    public void syncDirectory(Path path) throws IOException {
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
            node = node instanceof Directory directory ? namesIn(directory).get(name.toString()) : null;
        }
        return node;
    }

    private Map<String, Object> namesIn(Directory directory) {
        return syncedOnly ? directory.durable : directory.names;
    }

    private static String nameOf(Path path) {
        return path.getFileName().toString();
    }
}
