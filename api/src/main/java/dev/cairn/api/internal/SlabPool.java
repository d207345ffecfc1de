package dev.cairn.api.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * Reuses direct buffers. The one that was given back last is taken first, because it is still in the cache. The pool
 * frees only what has been given back, so closing it never takes memory from under a user.
 */
public final class SlabPool {
    /** The cells in one write or message, unless a single chunk is larger. */
    public static final int BATCH_BYTES = 1 << 20;

    private static final int MAX_IDLE_BYTES = 32 << 20;

    private final Deque<Slab> idle = new ArrayDeque<>();
    /** For each {@link #scoped} work, innermost first, the slabs that it has taken and not given back. */
    private final Deque<Set<Slab>> scopes = new ArrayDeque<>();

    private long idleBytes;
    private boolean closed;

    /** Chunks and fragments start at multiples of 8 bytes, which suits every element type. */
    public static int padded(int bytes) {
        return (bytes + 7) & -8;
    }

    /** Does work, and then takes back the slabs that it still holds, as it will after a failure. */
    public void scoped(Runnable work) {
        beginScope();
        try {
            work.run();
        } finally {
            endScope();
        }
    }

    private synchronized void beginScope() {
        scopes.push(new HashSet<>());
    }

    private synchronized void endScope() {
        scopes.pop().forEach(this::give);
    }

    /** For a slab that the engine may read after the work has ended. Only {@link #give} brings it back. */
    public synchronized void keepPastScope(Slab slab) {
        scopes.forEach(lent -> lent.remove(slab));
    }

    public synchronized Slab take(int bytes) {
        Slab slab = idleOrNew(bytes);
        if (!scopes.isEmpty()) {
            scopes.element().add(slab);
        }
        return slab;
    }

    private Slab idleOrNew(int bytes) {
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
        try {
            return Slab.allocateDirect(capacity);
        } catch (OutOfMemoryError e) {
            if (idle.isEmpty()) {
                throw e;
            }
            shrinkTo(0);
            return Slab.allocateDirect(capacity);
        }
    }

    /** Whether so many slabs can be had at once, within the JVM's limit on direct memory. They are then ready. */
    public synchronized boolean hasRoomFor(int count, int bytes) {
        List<Slab> taken = new ArrayList<>();
        try {
            while (taken.size() < count) {
                taken.add(idleOrNew(bytes));
            }
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        } finally {
            taken.forEach(this::give);
        }
    }

    /** Nothing may touch the slab afterwards, for it may be freed. */
    public synchronized void give(Slab slab) {
        keepPastScope(slab);
        idle.push(slab);
        idleBytes += slab.capacity();
        shrinkTo(closed ? 0 : MAX_IDLE_BYTES);
    }

    /** Frees the idle slabs, and from now on each that is given back. */
    public synchronized void close() {
        closed = true;
        shrinkTo(0);
    }

    private void shrinkTo(long bytes) {
        while (idleBytes > bytes) {
            Slab oldest = idle.removeLast();
            idleBytes -= oldest.capacity();
            oldest.free();
        }
    }
}
