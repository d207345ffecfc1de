package dev.cairn.api.io;

import java.nio.file.Path;

/**
 * One finished operation of a {@link Storage} or a {@link StorageFile}.
 *
 * @param operation the name of the method, such as {@code write} or {@code syncDirectory}
 * @param path the file or directory; for a link or a rename, the new name
 * @param offset where a read or a write began; otherwise 0
 * @param length the bytes that a read or a write moved; otherwise 0
 * @param startNanos by {@link System#nanoTime()}
 */
public record IoEvent(
        int rank,
        String operation,
        Path path,
        long offset,
        long length,
        long startNanos,
        long durationNanos,
        boolean failed) {}
