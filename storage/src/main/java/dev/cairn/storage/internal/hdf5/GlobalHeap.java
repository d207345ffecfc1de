package dev.cairn.storage.internal.hdf5;

import java.nio.charset.StandardCharsets;

/** Puts strings and sequences in global heap collections, which it reserves in the file as it needs them. */
final class GlobalHeap {
    /** A length, the address of a collection and an index in it. */
    static final int REFERENCE_BYTES = 16;

    private static final int MIN_COLLECTION_BYTES = 4096;
    /** Of a collection, and of each object in it. */
    private static final int HEADER_BYTES = 16;

    private final Output file;
    private long collectionAddress;
    private int position;
    private int end;
    private int index;

    GlobalHeap(Output file) {
        this.file = file;
    }

    /** Stores a string, and appends the reference to it to {@code data}, which is not the file. */
    void add(String text, Output data) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        add(bytes, bytes.length, data);
    }

    /** The same for a sequence of {@code count} elements. */
    void add(byte[] bytes, int count, Output data) {
        long objectBytes = HEADER_BYTES + ((bytes.length + 7L) & ~7L);
        if (objectBytes > end - position) {
            startCollection(Math.max(MIN_COLLECTION_BYTES, HEADER_BYTES + objectBytes));
        }
        describe(++index, bytes.length);
        file.set(position + HEADER_BYTES, bytes);
        position += (int) objectBytes;
        if (end - position >= HEADER_BYTES) {
            describe(0, end - position); // object 0 is the free space, its header included
        }
        data.u32(count).u64(collectionAddress).u32(index);
    }

    private void startCollection(long bytes) {
        collectionAddress = file.address();
        position = file.ascii("GCOL").u32(1).u64(bytes).skip(bytes - HEADER_BYTES);
        end = file.size();
        index = 0;
    }

    private void describe(int object, int bytes) {
        file.set(position, object, 2);
        file.set(position + 8, bytes, 8);
    }
}
