package dev.cairn.api.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A base for layers: passes every call on to the storage below. */
public class ForwardingStorage implements Storage {
    private final Storage below;

    /** Wraps the storage below. */
    protected ForwardingStorage(Storage below) {
        this.below = below;
    }

    /** Wraps each file that is created or opened. By default it adds nothing. */
    protected StorageFile wrap(Path path, StorageFile file) {
        return file;
    }

    @Override
    public StorageFile create(Path file) throws IOException {
        return wrap(file, below.create(file));
    }

    @Override
    public StorageFile openToRead(Path file) throws IOException {
        return wrap(file, below.openToRead(file));
    }

    @Override
    public StorageFile openToWrite(Path file) throws IOException {
        return wrap(file, below.openToWrite(file));
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return below.list(directory);
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        below.createDirectory(directory);
    }

    @Override
    public void link(Path existing, Path link) throws IOException {
        below.link(existing, link);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        below.rename(from, to);
    }

    @Override
    public void delete(Path file) throws IOException {
        below.delete(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        below.syncDirectory(directory);
    }
}
