package dev.cairn.spring;

import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a directory holds at one moment. It opens no file, so it is cheap enough to repeat.
 *
 * @param checkpoints the files that have a checkpoint's name, oldest first
 * @param subdirectories sorted, and without the one that a file system keeps at its root
 */
record DirectoryListing(List<Path> checkpoints, List<Path> subdirectories) {
    static final String LOST_AND_FOUND = "lost+found";

    private static final Pattern CHECKPOINT = Pattern.compile("checkpoint-(\\d{6}|[1-9]\\d{6,17})\\.h5");

    /** A directory that does not exist is empty. */
    static DirectoryListing of(Path directory) throws IOException {
        Cairn.refresh(directory);
        SortedMap<Long, Path> checkpoints = new TreeMap<>();
        SortedSet<Path> subdirectories = new TreeSet<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                String name = String.valueOf(entry.getFileName());
                Matcher checkpoint = CHECKPOINT.matcher(name);
                if (checkpoint.matches()) {
                    checkpoints.put(Long.valueOf(checkpoint.group(1)), entry);
                } else if (Files.isDirectory(entry) && !name.equals(LOST_AND_FOUND)) {
                    subdirectories.add(entry);
                }
            }
        } catch (NoSuchFileException e) {
            return new DirectoryListing(List.of(), List.of());
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return new DirectoryListing(List.copyOf(checkpoints.values()), List.copyOf(subdirectories));
    }
}
