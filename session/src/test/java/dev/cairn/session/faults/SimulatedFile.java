package dev.cairn.session.faults;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** The bytes of a file on a {@link SimulatedDisk}, whose lock guards it. */
final class SimulatedFile {
    private static final int SECTOR = 512;

    /** Writes are never changed, so the images of a file share them. */
    private record Write(int offset, byte[] bytes, Object handle) {}

    private final List<Write> writes = new ArrayList<>();
    private final Set<Write> unsynced = new HashSet<>();
    private int size;

    int size() {
        return size;
    }

    void write(Object handle, int offset, byte[] bytes) {
        Write write = new Write(offset, bytes, handle);
        add(write);
        unsynced.add(write);
    }

    private void add(Write write) {
        writes.add(write);
        size = Math.max(size, write.offset + write.bytes.length);
    }

    /** As on separate hosts, a sync does nothing for the writes of other handles. */
    void sync(Object handle) {
        unsynced.removeIf(write -> write.handle == handle);
    }

    byte[] read(int offset, int length) {
        byte[] bytes = new byte[length];
        for (Write write : writes) {
            int from = Math.max(offset, write.offset);
            int to = Math.min(offset + length, write.offset + write.bytes.length);
            if (from < to) {
                System.arraycopy(write.bytes, from - write.offset, bytes, from - offset, to - from);
            }
        }
        return bytes;
    }

    /** What is left: the synced writes, and between them some sectors of the others, in any order. */
    SimulatedFile image(double spared, Random random) {
        SimulatedFile image = new SimulatedFile();
        List<Write> sectors = new ArrayList<>();
        Runnable settle = () -> {
            Collections.shuffle(sectors, random);
            sectors.forEach(image::add);
            sectors.clear();
        };
        for (Write write : writes) {
            if (!unsynced.contains(write)) {
                settle.run();
                image.add(write);
                continue;
            }
            for (int from = 0, to; from < write.bytes.length; from = to) {
                to = Math.min(write.bytes.length, from + SECTOR - (write.offset + from) % SECTOR);
                if (random.nextDouble() < spared) {
                    sectors.add(new Write(write.offset + from, Arrays.copyOfRange(write.bytes, from, to), this));
                }
            }
        }
        settle.run();
        return image;
    }
}
