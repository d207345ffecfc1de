package dev.cairn.storage.internal.store;

import dev.cairn.api.CheckpointNames;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a store holds at one moment.
 *
 * @param hasAttempts whether it has an attempt that is not published, of a live job or of a dead one
 */
public record Listing(NavigableSet<Long> sequences, Set<Long> pinned, boolean hasAttempts) {
    /** How often a reader lists again because a writer in another job has pruned what it was about to open. */
    public static final int MAX_TRIES = 16;

    /** Every name that Cairn does not recognise is somebody else's. */
    public static Listing of(List<String> names) {
        Listing listing =
                new Listing(new TreeSet<>(), new HashSet<>(), names.stream().anyMatch(FileNames::isAttempt));
        for (String name : names) {
            CheckpointNames.sequenceOf(name).ifPresent(listing.sequences::add);
            pinnedBy(name).ifPresent(listing.pinned::add);
        }
        return listing;
    }

    private static OptionalLong pinnedBy(String name) {
        OptionalLong sequence = CheckpointNames.sequenceOf(name.substring(0, Math.max(0, name.lastIndexOf('.'))));
        return sequence.isPresent() && name.equals(CheckpointNames.pinOf(sequence.getAsLong()))
                ? sequence
                : OptionalLong.empty();
    }

    /** Whether Cairn gives this name a meaning. */
    public static boolean isReserved(String name) {
        return CheckpointNames.sequenceOf(name).isPresent()
                || pinnedBy(name).isPresent()
                || FileNames.isAttempt(name)
                || CheckpointNames.isFolderOfParts(name);
    }

    /** The highest number present, damaged or not; 0 if there is none. */
    public long highest() {
        return sequences.isEmpty() ? 0 : sequences.last();
    }
}
