package dev.cairn.storage.internal.directory;

import dev.cairn.api.io.Storage;
import dev.cairn.storage.internal.io.Io;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Cairn recognises in a directory at one moment. Every other name is somebody else's. */
public record Listing(NavigableSet<Long> sequences, Set<Long> pinned, List<String> hidden, List<String> probes) {
    /** How often a reader lists again because a writer in another job has pruned what it was about to open. */
    public static final int MAX_TRIES = 16;

    private static final String PIN = ".keep";
    private static final Pattern CHECKPOINT = Pattern.compile("checkpoint-(\\d{6}|[1-9]\\d{6,17})\\.h5(\\.keep)?");
    private static final Pattern HIDDEN = Pattern.compile("\\.cairn-[0-9a-f]{32}(-\\d+)?\\.tmp");

    private static final Pattern PROBE = Pattern.compile("\\.cairn-probe-[0-9a-f]{32}(-new)?");

    /** Lists a directory; one that does not exist is empty. */
    public static Listing of(Storage storage, Path directory) {
        List<String> names;
        try {
            names = storage.list(directory);
        } catch (NoSuchFileException e) {
            names = List.of();
        } catch (IOException e) {
            throw Io.failure("list", directory, e);
        }
        Listing listing = new Listing(new TreeSet<>(), new HashSet<>(), new ArrayList<>(), new ArrayList<>());
        for (String name : names) {
            Matcher checkpoint = CHECKPOINT.matcher(name);
            if (checkpoint.matches()) {
                (checkpoint.group(2) == null ? listing.sequences : listing.pinned)
                        .add(Long.valueOf(checkpoint.group(1)));
            } else if (HIDDEN.matcher(name).matches()) {
                listing.hidden.add(name);
            } else if (PROBE.matcher(name).matches()) {
                listing.probes.add(name);
            }
        }
        return listing;
    }

    /**
     * Lists a directory for a reader. A listing is not atomic: beside a writer that prunes, it can miss both the new
     * checkpoint and the old. So one with no checkpoint, which means a fresh start, is made a second time.
     */
    public static Listing confirmed(Storage storage, Path directory) {
        Listing listing = of(storage, directory);
        return listing.sequences.isEmpty() ? of(storage, directory) : listing;
    }

    /** The highest number present, damaged or not; 0 if there is none. */
    public long highest() {
        return sequences.isEmpty() ? 0 : sequences.last();
    }

    public static String nameOf(long sequence) {
        return String.format(Locale.ROOT, "checkpoint-%06d.h5", sequence);
    }

    /** The number in a checkpoint's file name, if it has its usual one. */
    public static OptionalLong sequenceOf(Path file) {
        Matcher checkpoint = CHECKPOINT.matcher(String.valueOf(file.getFileName()));
        return checkpoint.matches() ? OptionalLong.of(Long.parseLong(checkpoint.group(1))) : OptionalLong.empty();
    }

    /** Whether Cairn gives this name a meaning. */
    public static boolean isReserved(String name) {
        return CHECKPOINT.matcher(name).matches() || HIDDEN.matcher(name).matches();
    }

    static String pinOf(long sequence) {
        return nameOf(sequence) + PIN;
    }

    static String probeName(UUID id, String suffix) {
        return ".cairn-probe-" + id.toString().replace("-", "") + suffix;
    }

    /** The name of an attempt's file; with a suffix such as {@code -3}, of a rank's scratch file. */
    static String hiddenName(UUID id, String suffix) {
        return ".cairn-" + id.toString().replace("-", "") + suffix + ".tmp";
    }
}
