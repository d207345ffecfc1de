package dev.cairn.storage.internal.io;

import dev.cairn.api.CairnException;
import dev.cairn.api.StorageException;
import dev.cairn.api.io.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Turns the failures of a file system into errors that name the operation, the file and a remedy. */
public final class Io {
    public interface Call<T> {
        T call() throws IOException;
    }

    public interface Action {
        void run() throws IOException;
    }

    /** A read or a write, which tells how many bytes it moved. */
    interface Transfer {
        int at(ByteBuffer buffer, long offset) throws IOException;
    }

    private Io() {}

    public static <T> T get(String verb, Path path, Call<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw failure(verb, path, e);
        }
    }

    public static void run(String verb, Path path, Action action) {
        try {
            action.run();
        } catch (IOException e) {
            throw failure(verb, path, e);
        }
    }

    /** A directory that does not exist is empty. */
    public static List<String> namesIn(Storage storage, Path directory) {
        try {
            return storage.list(directory);
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw failure("list", directory, e);
        }
    }

    /** Creates an absolute path's directory and those above it, and tells which parents may have changed. */
    public static void createDirectories(Storage storage, Path path, Consumer<Path> extended) {
        Path parent = Objects.requireNonNullElse(path.getParent(), path);
        try {
            try {
                storage.createDirectory(path);
            } catch (NoSuchFileException e) {
                if (parent.equals(path)) {
                    throw e;
                }
                createDirectories(storage, parent, extended);
                storage.createDirectory(path);
            }
        } catch (FileAlreadyExistsException e) {
            // Another run may have made it a moment ago, and not synced it yet.
        } catch (IOException e) {
            throw failure("create the directory", path, e);
        } finally {
            extended.accept(parent);
        }
    }

    public static StorageException failure(String verb, Path path, IOException cause) {
        return new StorageException(
                "Cannot " + verb + " " + path + " (" + reason(cause)
                        + "). Check the path, the free space, the quota and the permissions, then try again",
                cause);
    }

    public static String reason(IOException cause) {
        String detail = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
        return detail == null ? cause.getClass().getSimpleName() : detail;
    }

    /** Whether a failure only says that the file is not there. */
    public static boolean isAbsent(CairnException failure) {
        return failure.getCause() instanceof NoSuchFileException;
    }
}
