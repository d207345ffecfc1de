package dev.cairn.storage.internal.foreign;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** A fractal heap, which holds the links or the attributes of an object that has many or large ones. */
final class MessageHeap {
    private static final int MANAGED = 0;
    private static final int HUGE = 1;
    private static final int TINY = 2;
    private static final int HUGE_RECORDS = 1;
    private static final int BLOCKS_HAVE_CHECKSUMS = 0x02;

    private final AddressSpace source;
    private final int idBytes;
    private final boolean hasChecksums;
    private final long hugeTree;
    private final int width;
    private final long firstBlockBytes;
    private final long largestBlockBytes;
    private final int offsetBytes;
    private final int lengthBytes;
    private final long root;
    private final int rootRows;

    MessageHeap(AddressSpace source, long address) {
        this.source = source;
        Cursor.Widths widths = source.widths;
        if (source.at(address, 9).expect("FRHP").skip(3).u16() != 0) {
            throw Refusal.unsupported(
                    "its links are compressed; unless it is damaged, rewrite it with h5repack IN OUT");
        }
        Cursor in = source.sealed("FRHP", address, 22 + 12L * widths.length() + 3L * widths.address());
        in.version(0, 0, "fractal heap");
        idBytes = in.u16();
        hasChecksums = (in.skip(2).u8() & BLOCKS_HAVE_CHECKSUMS) != 0;
        long largestObject = in.u32();
        hugeTree = in.skip(widths.length()).address();
        width = in.skip(9L * widths.length() + widths.address()).u16();
        firstBlockBytes = in.length();
        largestBlockBytes = in.length();
        offsetBytes = (in.u16() + 7) / 8;
        lengthBytes = Math.min((Cursor.log2(largestBlockBytes) + 7) / 8, Cursor.widthOf(largestObject));
        root = in.skip(2).address();
        rootRows = in.u16();
        Refusal.damagedUnless(
                Integer.bitCount(width) == 1 && Long.bitCount(firstBlockBytes) == 1, "a fractal heap has no shape");
    }

    /** Visits objects in the order in which they lie, so that each block is read once. */
    void forEach(List<Cursor> ids, Consumer<Cursor> action) {
        ids.stream()
                .sorted(Comparator.comparingLong(id -> id.copy().skip(1).bits(offsetBytes)))
                .map(this::get)
                .forEachOrdered(action);
    }

    private Cursor get(Cursor id) {
        int first = id.u8();
        Cursor object = switch (first >> 4) {
            case MANAGED -> managed(id.count(offsetBytes), id.count(lengthBytes));
            case HUGE -> huge(id);
            case TINY -> id.take((first & 0x0f) + 1);
            default -> throw Refusal.damaged("a fractal heap has an id of an unknown kind");
        };
        source.spend(object.remaining());
        return object;
    }

    /** Each row of a table has blocks of one size, which doubles from the third row on. The large ones are tables. */
    private Cursor managed(long heapOffset, long length) {
        long firstRowBytes = Math.multiplyExact(firstBlockBytes, width);
        long offset = heapOffset;
        long address = root;
        long blockBytes = firstBlockBytes;
        int rows = rootRows;
        while (rows > 0) {
            int row = offset < firstRowBytes ? 0 : Cursor.log2(offset / firstRowBytes) + 1;
            Refusal.damagedUnless(row < rows, "an object lies outside its fractal heap");
            blockBytes = firstBlockBytes << Math.max(0, row - 1);
            offset -= row == 0 ? 0 : firstRowBytes << (row - 1);
            long entryBytes = source.widths.address();
            Cursor table = source.body("FHIB", address, prefixBytes(), entryBytes * rows * width);
            address = table.skip(entryBytes * ((long) row * width + offset / blockBytes))
                    .address();
            offset %= blockBytes;
            rows = blockBytes <= largestBlockBytes ? 0 : row - Cursor.log2(width);
        }
        return block(address, blockBytes).skip(offset).take(length);
    }

    private Cursor block(long address, long length) {
        byte[] bytes = source.cached("FHDB", address, length, byte[].class, () -> {
            byte[] block = source.bytes(address, length);
            Cursor in = new Cursor(block, source.widths);
            in.copy().expect("FHDB");
            if (hasChecksums) {
                long stored = in.skip(prefixBytes()).u32();
                Arrays.fill(block, prefixBytes(), in.position(), (byte) 0);
                AddressSpace.checkSum(block, block.length, stored, address);
            }
            return block;
        });
        return new Cursor(bytes, source.widths);
    }

    private int prefixBytes() {
        return 5 + source.widths.address() + offsetBytes;
    }

    private Cursor huge(Cursor id) {
        int placeBytes = source.widths.address() + source.widths.length();
        Cursor place = id;
        if (idBytes - 1 < placeBytes) {
            long number = id.count(Math.min(idBytes - 1, Long.BYTES));
            place = new RecordTree(source, hugeTree, HUGE_RECORDS)
                    .find(record -> Long.compare(record.skip(placeBytes).length(), number));
            if (place == null) {
                throw Refusal.damaged("a large object is missing from its fractal heap");
            }
        }
        return source.at(place.address(), place.length());
    }
}
