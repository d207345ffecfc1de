package dev.cairn.cli.support;

import dev.cairn.api.CheckpointNames;
import dev.cairn.api.ObjectStore;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a run at one moment. Unlike the library's list, this includes the checkpoints that do not open. */
public final class RunFiles {
    private final Location run;

    /** Null for a file, which is asked only when it matters. */
    private final SortedMap<String, @Nullable Long> sizes = new TreeMap<>();

    private final List<Location> subdirectories = new ArrayList<>();

    private RunFiles(Location run) {
        this.run = run;
    }

    /** Lists a directory, or a folder in a bucket. */
    public static RunFiles in(Location run) {
        RunFiles files = new RunFiles(run);
        Path directory = run.local();
        if (directory == null) {
            for (ObjectStore.Entry entry : Cairn.objectStore().list(run.uri())) {
                if (entry.isFolder()) {
                    files.subdirectories.add(run.resolve(entry.name()));
                } else {
                    files.sizes.put(entry.name(), entry.size());
                }
            }
            if (CheckpointNames.sequenceOf(run.name()).isPresent() && files.sizes.isEmpty()) {
                throw new CommandFailure(run + " is not a directory. Name the directory of a run");
            }
            return files;
        }
        Inputs.requireDirectory(directory);
        Cairn.refresh(directory);
        try (Stream<Path> all = Files.list(directory)) {
            all.sorted().forEach(file -> {
                String name = String.valueOf(file.getFileName());
                files.sizes.put(name, null);
                if (!CheckpointNames.resembles(file) && Files.isDirectory(file)) {
                    files.subdirectories.add(Location.of(file));
                }
            });
        } catch (IOException e) {
            throw new CommandFailure(
                    "Cannot list " + directory + " (" + e.getClass().getSimpleName() + "). Check its permissions", e);
        }
        return files;
    }

    /** By their sequence. */
    public NavigableMap<Long, Location> checkpoints() {
        NavigableMap<Long, Location> files = new TreeMap<>();
        sizes.keySet()
                .forEach(name ->
                        CheckpointNames.sequenceOf(name).ifPresent(sequence -> files.put(sequence, run.resolve(name))));
        return files;
    }

    /** The subdirectories that are not folders of parts, sorted. */
    public List<Location> subdirectories() {
        return subdirectories.stream()
                .filter(each -> !CheckpointNames.isFolderOfParts(each.name()))
                .toList();
    }

    /** Whether retention must spare a checkpoint. */
    public boolean isPinned(long sequence) {
        return sizes.containsKey(CheckpointNames.pinOf(sequence));
    }

    /** That of the one file; 0 if it has gone. */
    public long size(Location file) {
        return file.local() != null
                ? file.local().toFile().length()
                : Objects.requireNonNullElse(sizes.get(file.name()), 0L);
    }

    /** As {@link #size}, for a file that was not listed. */
    public static long sizeOf(Location file) {
        return (file.local() != null ? new RunFiles(file) : in(file.parent())).size(file);
    }

    /** Whether a file has gone since it was listed, as happens beside a job that prunes. */
    public static boolean isGone(Location file) {
        Path path = file.local();
        if (path == null) {
            return !in(file.parent()).sizes.containsKey(file.name());
        }
        Cairn.refresh(path);
        return Files.notExists(path, LinkOption.NOFOLLOW_LINKS);
    }
}
