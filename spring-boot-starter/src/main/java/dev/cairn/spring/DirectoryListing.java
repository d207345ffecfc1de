package dev.cairn.spring;

import dev.cairn.api.CheckpointNames;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a directory holds at one moment. It opens no file, so it is cheap enough to repeat.
 *
 * @param checkpoints the files that have a checkpoint's name, oldest first
 * @param subdirectories sorted, and without folders of parts or the one that a file system keeps at its root
 */
record DirectoryListing(List<Path> checkpoints, List<Path> subdirectories) {
    static final String LOST_AND_FOUND = "lost+found";

    /** A directory that does not exist is empty. */
    static DirectoryListing of(Path directory) throws IOException {
        Cairn.refresh(directory);
        SortedMap<Long, Path> checkpoints = new TreeMap<>();
        SortedSet<Path> subdirectories = new TreeSet<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                OptionalLong sequence = CheckpointNames.sequenceOf(entry);
                if (sequence.isPresent()) {
                    checkpoints.put(sequence.getAsLong(), entry);
                } else if (!CheckpointNames.isFolderOfParts(String.valueOf(entry.getFileName()))
                        && Files.isDirectory(entry)
                        && !entry.endsWith(LOST_AND_FOUND)) {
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
