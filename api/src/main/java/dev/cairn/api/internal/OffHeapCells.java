package dev.cairn.api.internal;

import java.util.List;

/**
 * A copy of the start of an array, in memory that is made of segments, as one buffer holds only 2 GiB.
 *
 * @param dimensions those of the original
 * @param start its first element in the segments, counted as if they held nothing but elements of this type
 */
public record OffHeapCells(ElementType type, long[] dimensions, long length, List<Slab> segments, long start)
        implements Cells {
    /** The size of every segment but the last. */
    public static final int SEGMENT_BYTES = 16 << 20;

    private int shift() {
        return Integer.numberOfTrailingZeros(SEGMENT_BYTES) - Integer.numberOfTrailingZeros(type.bytes());
    }

    private Slab segmentOf(long index) {
        return segments.get((int) ((start + index) >>> shift()));
    }

    private int placeOf(long index) {
        return (int) ((start + index) & ((1 << shift()) - 1));
    }

    /** How many of the elements from an index on lie in its segment. */
    private int run(long index, long count) {
        return (int) Math.min(count, (1 << shift()) - placeOf(index));
    }

    /** Copies the elements of the original from one index up to another, and pauses after each segment. */
    public void fill(Cells original, long from, long to, Runnable pause) {
        for (long done = from; done < to; ) {
            int run = run(done, to - done);
            original.copyTo(done, segmentOf(done), placeOf(done), run);
            done += run;
            if (placeOf(done) == 0) {
                pause.run();
            }
        }
    }

    @Override
    public boolean isReadOnly() {
        return true;
    }

    @Override
    public long bits(long index) {
        return segmentOf(index).bits(type, placeOf(index));
    }

    @Override
    public void copyTo(long index, Slab slab, int slabIndex, int count) {
        int width = type.bytes();
        for (int done = 0; done < count; ) {
            int run = run(index + done, count - done);
            slab.bytes.put(
                    (slabIndex + done) * width,
                    segmentOf(index + done).bytes,
                    placeOf(index + done) * width,
                    run * width);
            done += run;
        }
    }

    @Override
    public void setBits(long index, long bits) {
        throw new java.nio.ReadOnlyBufferException();
    }

    @Override
    public void copyFrom(long index, Slab slab, int slabIndex, int count) {
        throw new java.nio.ReadOnlyBufferException();
    }
}
