package dev.cairn.storage.internal.directory;

import dev.cairn.storage.internal.format.Part;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One of the parts that a group of ranks has in a checkpoint.
 *
 * @param chunkBytes all that were written to it
 * @param liveBytes those that the checkpoint uses
 */
record UsedPart(Part part, long chunkBytes, long liveBytes) {
    /** Two chains of checkpoints, each with its newest changes, then stay under four times the state. */
    private static final double MAX_BYTES_PER_LIVE_BYTE = 1.75;

    private static final int MAX_OF_A_GROUP = 32;
    private static final int MIN_OF_A_GROUP = 8;

    /** The most parts that each of so many groups has in one checkpoint. */
    static int mostOfAGroup(int groups) {
        return Math.max(MIN_OF_A_GROUP, Math.min(MAX_OF_A_GROUP, PartFolders.MANY_PARTS / groups));
    }

    /**
     * Chooses those that the next checkpoint may use, beside a new one. The live chunks of the others are written again: those
     * of the deadest while the files are too large, and then those of the smallest if they are too many.
     */
    static List<UsedPart> worthKeeping(List<UsedPart> parts, int most) {
        List<UsedPart> kept = new ArrayList<>(parts);
        long live = parts.stream().mapToLong(UsedPart::liveBytes).sum();
        long bytes = parts.stream().mapToLong(used -> used.part.length()).sum();
        // A whole checkpoint has gaps and metadata too.
        long overhead = parts.stream()
                .mapToLong(used -> used.part.length() - used.chunkBytes)
                .max()
                .orElse(0);
        kept.sort(Comparator.comparingDouble(used -> (double) used.liveBytes / used.part.length()));
        while (!kept.isEmpty() && bytes - overhead > MAX_BYTES_PER_LIVE_BYTE * live) {
            UsedPart deadest = kept.remove(0);
            bytes -= deadest.part.length() - deadest.liveBytes;
        }
        kept.sort(Comparator.comparingLong(UsedPart::liveBytes));
        return kept.size() < most ? kept : kept.subList(Math.max(2, most / 4), kept.size());
    }
}
