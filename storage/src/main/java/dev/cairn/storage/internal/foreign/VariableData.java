package dev.cairn.storage.internal.foreign;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Follows the references of variable-length values into the global heap. */
final class VariableData {
    private static final int HEADER_BYTES = 16;
    private static final int OBJECT_WEIGHT = 16;

    /** So many elements, which the cursor starts at. */
    record Items(long count, Cursor bytes) {}

    private record HeapCollection(Map<Integer, Cursor> objects) {}

    private VariableData() {}

    static Items follow(AddressSpace source, Cursor reference, long elementBytes) {
        long count = reference.u32();
        long address = reference.address();
        int index = (int) reference.u32();
        if (count == 0) {
            return new Items(0, reference.take(0));
        }
        return new Items(count, checked(object(source, address, index), Math.multiplyExact(count, elementBytes)));
    }

    private static Cursor checked(Cursor object, long bytes) {
        Refusal.damagedUnless(object.remaining() == bytes, "a value has another length in the global heap");
        return object;
    }

    static Cursor object(AddressSpace source, long address, int index) {
        Supplier<Long> readLength =
                () -> source.at(address, HEADER_BYTES).expect("GCOL").skip(4).length();
        long length = source.cached("GCOL size", address, 0, Long.class, readLength);
        HeapCollection collection =
                source.cached("GCOL", address, length, HeapCollection.class, () -> parse(source, address, length));
        Cursor object = collection.objects().get(index);
        if (object == null) {
            throw Refusal.damaged("a value is missing from the global heap");
        }
        return object.copy();
    }

    private static HeapCollection parse(AddressSpace source, long address, long length) {
        Cursor in = source.at(address, length).skip(HEADER_BYTES);
        Map<Integer, Cursor> objects = new HashMap<>();
        while (in.remaining() >= HEADER_BYTES) {
            Cursor header = in.take(HEADER_BYTES);
            int index = header.u16();
            if (index == 0) {
                break; // The rest is free.
            }
            long bytes = header.skip(6).length();
            source.spend(OBJECT_WEIGHT);
            objects.put(index, in.take(bytes));
            in.skip(Math.min(in.remaining(), -bytes & 7));
        }
        return new HeapCollection(objects);
    }
}
