package dev.cairn.api.io;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/**
 * Every file and directory operation of Cairn. All calls are local. Nothing is taken to be durable until it is synced:
 * a file's bytes by {@link StorageFile#sync()}, its name by {@link #syncDirectory}.
 */
public interface Storage {
    /** Creates a file for reading and writing, or throws {@link FileAlreadyExistsException}. */
    StorageFile create(Path file) throws IOException;

    /** Opens a file for reading, or throws {@link NoSuchFileException}. */
    StorageFile openToRead(Path file) throws IOException;

    /** Opens a file for reading and writing, or throws {@link NoSuchFileException}. */
    StorageFile openToWrite(Path file) throws IOException;

    /** The names in a directory, in any order, or throws {@link NoSuchFileException}. */
    List<String> list(Path directory) throws IOException;

    /** Creates a directory in one that exists, or throws {@link FileAlreadyExistsException}. */
    void createDirectory(Path directory) throws IOException;

    /** Gives a file a second name, or throws {@link FileAlreadyExistsException}. It may fail on a mount without hard links. */
    void link(Path existing, Path link) throws IOException;

    /** Renames a file within its directory, or throws {@link FileAlreadyExistsException}. */
    void rename(Path from, Path to) throws IOException;

    /** Removes a name, if it exists. */
    void delete(Path file) throws IOException;

    /** Makes the names in a directory durable. */
    void syncDirectory(Path directory) throws IOException;
}
