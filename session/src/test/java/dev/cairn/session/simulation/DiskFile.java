package dev.cairn.session.simulation;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** The bytes of a file, as readers see them and as a power loss would leave them. */
final class DiskFile {
    private static final int SECTOR = 512;

    /** The handle is null once its sync has failed: as on Linux, no later sync writes these bytes. */
    private record Unsynced(Object handle, int from, int to) {}

    private final List<Unsynced> unsynced = new ArrayList<>();
    private byte[] bytes = {};
    private byte[] durable = {};
    private int size;

    int size(boolean syncedOnly) {
        return syncedOnly ? durable.length : size;
    }

    int read(ByteBuffer into, long offset, boolean syncedOnly) {
        int count = (int) Math.min(into.remaining(), size(syncedOnly) - offset);
        if (count <= 0) {
            return -1;
        }
        into.put(syncedOnly ? durable : bytes, (int) offset, count);
        return count;
    }

    int write(Object handle, ByteBuffer from, int offset) {
        int count = from.remaining();
        size = Math.max(size, offset + count);
        if (size > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * size);
        }
        from.get(bytes, offset, count);
        unsynced.add(new Unsynced(handle, offset, offset + count));
        return count;
    }

    /** As on separate hosts, a sync does nothing for the writes of other handles. */
    void sync(Object handle) {
        for (int i = unsynced.size() - 1; i >= 0; i--) {
            if (unsynced.get(i).handle == handle) {
                Unsynced write = unsynced.remove(i);
                persist(write.from, write.to);
            }
        }
    }

    void failSync(Object handle) {
        unsynced.replaceAll(write -> write.handle == handle ? new Unsynced(null, write.from, write.to) : write);
    }

    private void persist(int from, int to) {
        if (to > durable.length) {
            durable = Arrays.copyOf(durable, to);
        }
        System.arraycopy(bytes, from, durable, from, to - from);
    }

    /** Keeps each sector that was not synced with this chance. */
    void losePower(SplittableRandom random, double spared) {
        for (Unsynced write : unsynced) {
            for (int to = write.to, from; to > write.from; to = from) {
                from = Math.max(write.from, (to - 1) / SECTOR * SECTOR);
                if (random.nextDouble() < spared) {
                    persist(from, to);
                }
            }
        }
        replaceWith(durable);
    }

    /** Flips a bit, overwrites a sector or cuts the file short. Tells whether that changed it. */
    boolean damage(SplittableRandom random) {
        if (size == 0) {
            return false;
        }
        byte[] before = Arrays.copyOf(bytes, size);
        byte[] after = before.clone();
        int at = random.nextInt(random.nextInt(4) == 0 ? Math.min(size, SECTOR) : size);
        switch (random.nextInt(4)) {
            case 0 -> after = Arrays.copyOf(after, at);
            case 1 -> Arrays.fill(after, at / SECTOR * SECTOR, Math.min(size, (at / SECTOR + 1) * SECTOR), (byte) 0);
            default -> after[at] ^= (byte) (1 << random.nextInt(8));
        }
        replaceWith(after);
        return !Arrays.equals(before, after);
    }

    private void replaceWith(byte[] contents) {
        durable = contents;
        bytes = contents.clone();
        size = contents.length;
        unsynced.clear();
    }
}
