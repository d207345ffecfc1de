package dev.cairn.storage.internal.io;

import dev.cairn.api.io.Storage;
import dev.cairn.api.io.StorageFile;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The bottom of the stack of layers: the file system. */
public final class LocalStorage implements Storage {
    private static final int MAX_LINKS = 8;
    private static final boolean WINDOWS = System.getProperty("os.name", "").startsWith("Windows");

    /** Makes this host forget what it has cached of the names in a path. */
    public static void refresh(Path path) {
        refresh(path, MAX_LINKS);
    }

    @SuppressWarnings("StreamResourceLeak") // It is closed at once.
    private static void refresh(Path path, int linksLeft) {
        for (Path step : stepsTo(path)) {
            try {
                if (linksLeft > 0 && Files.isSymbolicLink(step)) {
                    refresh(step.resolveSibling(Files.readSymbolicLink(step)), linksLeft - 1);
                }
                // Opening a named pipe would wait for a writer.
                if (Files.isDirectory(step)) {
                    Files.newDirectoryStream(step).close();
                }
            } catch (IOException e) {
                // A directory may let a path through without being readable. The operation itself gives the verdict.
            }
        }
    }

    /** From the root down to the path itself. */
    static Deque<Path> stepsTo(Path path) {
        Deque<Path> steps = new ArrayDeque<>();
        for (Path step = path.toAbsolutePath(); step != null; step = step.getParent()) {
            steps.push(step);
        }
        return steps;
    }

    /** The file that a symbolic link leads to; any other path stays as it is. */
    public static Path targetOf(Path file) {
        return !(file instanceof ObjectPath) && Files.isSymbolicLink(file)
                ? Io.get("follow", file, file::toRealPath)
                : file;
    }

    /** Whether a file is known to lie in a file system that has no device. */
    public static boolean isInMemory(Path file) {
        try {
            return Set.of("tmpfs", "ramfs").contains(Files.getFileStore(file).type());
        } catch (IOException e) {
            return false;
        }
    }

    /** Whether the system denies this process the right to write to a directory that exists. */
    public static boolean isReadOnly(Path directory) {
        return Files.exists(directory) && !Files.isWritable(directory);
    }

    @Override
    public StorageFile create(Path file) throws IOException {
        return LocalFile.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    @Override
    public StorageFile openToRead(Path file) throws IOException {
        BasicFileAttributes attributes = attributesOf(file);
        // Opening a named pipe would wait for a writer.
        if (attributes != null && attributes.isOther()) {
            throw new FileSystemException(file.toString(), null, "Not a regular file");
        }
        StorageFile cached = LocalFile.open(file, StandardOpenOption.READ);
        Object key = attributes == null ? null : attributes.fileKey();
        return key == null ? cached : new LocalReadFile(cached, file, key);
    }

    /** What tells a file from any other, if the system has that. */
    static @Nullable Object keyOf(Path file) {
        BasicFileAttributes attributes = attributesOf(file);
        return attributes == null ? null : attributes.fileKey();
    }

    private static @Nullable BasicFileAttributes attributesOf(Path file) {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class);
        } catch (IOException e) {
            // Opening it gives the verdict, which on a network file system may be fresher.
            return null;
        }
    }

    @Override
    public StorageFile openToWrite(Path file) throws IOException {
        return LocalFile.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            entries.forEach(entry -> names.add(String.valueOf(entry.getFileName())));
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return names;
    }

    @Override
    public void createDirectory(Path directory) throws IOException {
        Files.createDirectory(directory);
    }

    @Override
    public void link(Path existing, Path link) throws IOException {
        try {
            Files.createLink(link, existing);
        } catch (UnsupportedOperationException e) {
            throw new IOException("The file system has no hard links", e);
        }
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        // Not ATOMIC_MOVE, which replaces its target. Within a directory this is one rename all the same.
        Files.move(from, to);
    }

    @Override
    public void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        // Windows cannot open a directory.
        if (!WINDOWS) {
            try (LocalFile entries = LocalFile.open(directory, StandardOpenOption.READ)) {
                entries.sync();
            }
        }
    }
}
