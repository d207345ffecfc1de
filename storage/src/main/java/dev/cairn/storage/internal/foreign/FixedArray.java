package dev.cairn.storage.internal.foreign;

import dev.cairn.api.internal.geometry.Strided;
import org.jspecify.annotations.Nullable;

/** The list of chunks of a dataset with no unlimited axis. A long one has pages, which exist once written to. */
final class FixedArray {
    private FixedArray() {}

    /** The entry, or null if its page was never written. */
    static @Nullable Cursor entry(AddressSpace source, long address, long index) {
        Cursor.Widths widths = source.widths;
        Cursor header = source.sealed("FAHD", address, 8 + widths.length() + widths.address());
        header.version(0, 0, "chunk index");
        int entryBytes = header.skip(1).u8();
        long perPage = 1L << Math.min(header.u8(), 32);
        long count = header.length();
        long block = header.address();
        Refusal.damagedUnless(index < count, "its chunk index is too short");
        if (block == Cursor.UNDEFINED) {
            return null;
        }
        int prefix = 6 + widths.address();
        if (count <= perPage) {
            return source.body("FADB", block, prefix, count * entryBytes)
                    .skip(index * entryBytes)
                    .take(entryBytes);
        }
        long bitmapBytes = Strided.ceilDiv(Strided.ceilDiv(count, perPage), Byte.SIZE);
        long firstPage = block + prefix + bitmapBytes + AddressSpace.CHECKSUM_BYTES;
        return isSet(source.body("FADB", block, prefix, bitmapBytes), index / perPage)
                ? inPages(source, firstPage, count, perPage, entryBytes, index)
                : null;
    }

    static boolean isSet(Cursor bitmap, long bit) {
        return (bitmap.skip(bit / Byte.SIZE).u8() & (0x80 >> (bit % Byte.SIZE))) != 0;
    }

    /** An entry of pages that lie back to back, each with its checksum. */
    static Cursor inPages(AddressSpace source, long first, long count, long perPage, int entryBytes, long index) {
        long page = index / perPage;
        long address =
                Math.addExact(first, Math.multiplyExact(page, perPage * entryBytes + AddressSpace.CHECKSUM_BYTES));
        return source.sealed("", address, Math.min(perPage, count - page * perPage) * entryBytes)
                .skip(index % perPage * entryBytes)
                .take(entryBytes);
    }
}
