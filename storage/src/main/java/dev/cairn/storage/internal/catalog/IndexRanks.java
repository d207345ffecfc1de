package dev.cairn.storage.internal.catalog;

import dev.cairn.api.internal.Decoder;
import dev.cairn.api.internal.Encoder;
import dev.cairn.api.internal.geometry.Strided;
import java.util.List;

/**
 * Gives each chunk an index rank, which hears the claims on it and writes its index entry. The chunks of all arrays,
 * in order, are cut into one even run for each rank, so a rank's share is small, and is a subtree of each HDF5 index.
 */
public final class IndexRanks {
    /** One full leaf of an index: fewer chunks are not worth a rank of their own. */
    private static final long MIN_SLOTS_PER_RANK = 64;

    /** The chunks of an array that can be present, in slots that hold about one present chunk each. */
    public record Range(long first, long chunks, long chunksPerSlot) {
        public static final Range NONE = new Range(0, 0, 1);

        public void encode(Encoder out) {
            out.number(first).number(chunks).number(chunksPerSlot);
        }

        public static Range decode(Decoder in) {
            return new Range(in.number(), in.number(), in.number());
        }

        long slots() {
            return Strided.ceilDiv(chunks, chunksPerSlot);
        }

        /** The chunks in the first {@code count} slots. */
        long chunksIn(long count) {
            return count >= slots() ? chunks : Math.max(0, count) * chunksPerSlot;
        }
    }

    private final List<Range> ranges;
    private final long[] firstSlots;
    private final long slotsPerRank;

    public IndexRanks(List<Range> ranges, int ranks) {
        this.ranges = ranges;
        firstSlots = new long[ranges.size() + 1];
        for (int array = 0; array < ranges.size(); array++) {
            firstSlots[array + 1] =
                    Math.addExact(firstSlots[array], ranges.get(array).slots());
        }
        slotsPerRank = Math.max(MIN_SLOTS_PER_RANK, Strided.ceilDiv(firstSlots[ranges.size()], ranks));
    }

    public int rankOf(int array, long chunk) {
        Range range = ranges.get(array);
        return (int) ((firstSlots[array] + (chunk - range.first()) / range.chunksPerSlot()) / slotsPerRank);
    }

    /** The most chunks of an array that one rank indexes. */
    public long maxRun(int array) {
        return Math.max(1, ranges.get(array).chunksIn(slotsPerRank));
    }

    /** The first chunk of an array that this rank or a later one indexes. */
    public long firstChunk(int array, int rank) {
        Range range = ranges.get(array);
        return range.first() + range.chunksIn(rank * slotsPerRank - firstSlots[array]);
    }
}
