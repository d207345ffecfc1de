package dev.cairn.cli.support;

import dev.cairn.api.CheckpointNames;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files that have the name of a checkpoint. Unlike the library's list, this includes those that do not open. */
public final class RunFiles {
    private RunFiles() {}

    /** By their sequence. */
    public static NavigableMap<Long, Path> in(Path directory) {
        Inputs.requireDirectory(directory);
        NavigableMap<Long, Path> files = new TreeMap<>();
        try (Stream<Path> all = Files.list(directory)) {
            all.forEach(file -> CheckpointNames.sequenceOf(file).ifPresent(sequence -> files.put(sequence, file)));
        } catch (IOException e) {
            throw new CommandFailure(
                    "Cannot list " + directory + " (" + e.getClass().getSimpleName() + "). Check its permissions", e);
        }
        return files;
    }

    /** Whether retention must spare the file. */
    public static boolean isPinned(Path file, long sequence) {
        return Files.exists(file.resolveSibling(CheckpointNames.pinOf(sequence)), LinkOption.NOFOLLOW_LINKS);
    }

    /** Whether a file has gone since it was listed, as happens beside a job that prunes. */
    public static boolean isGone(Path file) {
        Cairn.refresh(file);
        return Files.notExists(file, LinkOption.NOFOLLOW_LINKS);
    }

    /** 0 for a file that has gone. */
    public static long size(Path file) {
        return file.toFile().length();
    }
}
