package dev.cairn.session.faults;

import dev.cairn.api.io.ForwardingStorage;
import dev.cairn.api.io.StorageFile;
import dev.cairn.storage.internal.io.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A stand-in for the NFS client's cache of names, which here never expires. It remembers that a name is absent, and which
 * directory a name means, until the directory above is opened or this host changes it.
 */
final class NameCache extends ForwardingStorage {
    private static final Object ABSENT = new Object();

    private final Map<Path, Object> known = new HashMap<>();

    NameCache() {
        super(new LocalStorage());
    }

    /** Where a path leads, as far as this host knows. */
    synchronized Path resolve(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent == null) {
            return path;
        }
        Path actual = resolve(parent).resolve(path.getFileName());
        Object key = known.computeIfAbsent(path, name -> keyOf(actual));
        if (key == ABSENT) {
            throw new NoSuchFileException(path.toString());
        }
        if (key.equals(keyOf(actual))) {
            return actual;
        }
        try (Stream<Path> siblings = Files.list(actual.getParent())) {
            return siblings.filter(each -> key.equals(keyOf(each)))
                    .findAny()
                    .orElseThrow(() -> new NoSuchFileException(path.toString()));
        }
    }

    private static Object keyOf(Path path) {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        } catch (IOException e) {
            return ABSENT;
        }
    }

    private synchronized Path toChange(Path file) throws IOException {
        known.remove(file);
        return resolve(file.getParent()).resolve(file.getFileName());
    }

    @Override
    public synchronized List<String> list(Path directory) throws IOException {
        Path actual = resolve(directory);
        known.keySet()
                .removeAll(known.keySet().stream()
                        .filter(path -> path.startsWith(directory)
                                && !path.equals(directory)
                                && isOutdated(directory, actual, path))
                        .collect(Collectors.toSet()));
        return super.list(actual);
    }

    private boolean isOutdated(Path directory, Path actual, Path below) {
        Path name = directory.relativize(below).getName(0);
        Object key = known.get(directory.resolve(name));
        return key == null || !key.equals(keyOf(actual.resolve(name)));
    }

    @Override
    public StorageFile openToRead(Path file) throws IOException {
        return super.openToRead(resolve(file));
    }

    @Override
    public StorageFile openToWrite(Path file) throws IOException {
        return super.openToWrite(resolve(file));
    }

    @Override
    public StorageFile create(Path file) throws IOException {
        return super.create(toChange(file));
    }

    @Override
    public void link(Path existing, Path link) throws IOException {
        super.link(resolve(existing), toChange(link));
    }

    @Override
    public void delete(Path file) throws IOException {
        super.delete(toChange(file));
    }
}
