package dev.cairn.storage.internal.hdf5;

/** An object of the global heap. A small one shares a collection with others, and a large one has its own. */
public sealed interface HeapObject {
    /** The bytes of a collection before its first object. */
    int START_BYTES = 32;

    /** The least that fills a collection. */
    int LARGE_BYTES = 4096;

    /** One that is yet to be stored. */
    record Small(byte[] bytes) implements HeapObject {}

    /** One whose collection lies at an address: {@link #start}, the object, and zeros up to a multiple of 8. */
    record Large(long address) implements HeapObject {
        public static byte[] start(long objectBytes) {
            Output out =
                    new Output(0, 2 * START_BYTES).ascii("GCOL").u32(1).u64(START_BYTES + ((objectBytes + 7) & -8));
            return out.u64(1).u64(objectBytes).toArray();
        }
    }
}
