package dev.cairn.session.internal.exchange;

import dev.cairn.api.internal.Slab;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Reuses direct buffers. The one that was freed last is taken first, because it is still in the cache. */
public final class SlabPool {
    /** The cells in one write or message, unless a single chunk is larger. */
    public static final int BATCH_BYTES = 1 << 20;

    private static final int MAX_IDLE_BYTES = 32 << 20;

    private final Deque<Slab> idle = new ArrayDeque<>();
    private long idleBytes;

    /** Chunks and fragments start at multiples of 8 bytes, which suits every element type. */
    public static int padded(int bytes) {
        return (bytes + 7) & -8;
    }

    public Slab take(int bytes) {
        // Two sizes to a doubling: few enough to be reused, and close enough to waste little.
        int step = Math.max(4096, Integer.highestOneBit(bytes) / 2);
        int capacity = Math.max(1, (bytes + step - 1) / step) * step;
        for (Iterator<Slab> slabs = idle.iterator(); slabs.hasNext(); ) {
            Slab slab = slabs.next();
            if (slab.capacity() >= bytes && slab.capacity() <= 2 * capacity) {
                slabs.remove();
                idleBytes -= slab.capacity();
                return slab;
            }
        }
        return new Slab(ByteBuffer.allocateDirect(capacity));
    }

    public void give(Slab slab) {
        idle.push(slab);
        idleBytes += slab.capacity();
        while (idleBytes > MAX_IDLE_BYTES) {
            idleBytes -= idle.removeLast().capacity();
        }
    }
}
